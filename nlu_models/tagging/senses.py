"""Settles words with several senses by their neighbours: "seal", "smoke detector", "high pressure pump"."""

from nlu_models.annotation import FAULTY
from nlu_models.cues import cue_set
from nlu_models.tagging.token import NOUNS, Token, skip

_LINKS = frozenset({"copula", "adverb"})
_NAME = NOUNS | {"position", "function", "adverb"}
_PREDICATES = frozenset({"failure", "state", "unable", "not", "copula"})
_OPENS_ORDER = frozenset({"mark", "conjunction", "plain", "number", "asset", "failure", "adverb", "normal"})
# These never start a part's name, as "adjusting screw" and 紧固螺栓 do.
_ALWAYS_VERBS = frozenset({"replace", "repair", "remove", "install", "reinstall", "check", "inspect"})
_LEVELS = ("high", "low")


def settle_senses(tokens: list[Token]) -> None:
    # From the right, since what a word is depends mostly on what it leads up to.
    for index in range(len(tokens) - 3, 0, -1):
        token = tokens[index]
        if settle := _SETTLERS.get(token.kind):
            kind = settle(tokens, index)
            if kind == "noun":
                token.read_as_noun()
            elif kind != token.kind:
                token.read_as(kind)


def _is_subject(tokens: list[Token], index: int) -> bool:
    return tokens[skip(tokens, index, _NAME)].kind in _PREDICATES


def _names_thing(token: Token) -> bool:
    return "part" in token.senses or "signal" in token.senses


def _verb(tokens: list[Token], index: int) -> str:
    return _chinese_verb(tokens, index) if tokens[index].chinese else _english_verb(tokens, index)


def _chinese_verb(tokens: list[Token], index: int) -> str:
    before, token, after = tokens[index - 1 : index + 2]
    is_judged = after.kind == "normal" and tokens[index + 2].text != "的"
    if "about" in after.senses or is_judged:  # 维修时, 设定的, 安装正确
        return "plain"
    if token.text in cue_set("also noun") and _is_attribute(tokens, index):
        return "noun" if after.kind == "failure" else "plain"
    if token.text in cue_set("trade") and after.kind not in ("part", "mark") and after.text not in "了后":
        return "plain"
    if token.concepts == ("install",) and after.text in ("在", "于", "有"):  # only says where a part is
        return "plain"
    if token.concepts[0] in _ALWAYS_VERBS or len(token.text) == 1:
        return token.kind
    if after.kind == "failure" and (before.kind in NOUNS or _names_thing(token)):  # 参数设置错误
        return "noun"
    if before.kind in NOUNS and tokens[skip(tokens, index - 1, NOUNS, -1)].kind == "check":  # 检查参数设定
        return "noun" if token.kind == "repair" else token.kind
    if after.kind not in NOUNS:
        return token.kind
    is_suffixed = len(after.text) == 1 and after.chinese
    is_modifier = before.kind == "repair" or (
        (before.kind in NOUNS or _names_thing(token)) and "watcher" in after.senses
    )
    return "noun" if is_suffixed or is_modifier or _is_subject(tokens, index + 1) else token.kind


def _is_attribute(tokens: list[Token], index: int) -> bool:
    """参数设定 is a setting, but in 将参数设定为0 and 把挡块固定 something is done."""
    before, after = tokens[index - 1], tokens[index + 1]
    if before.text == "的":
        return True
    opener = tokens[skip(tokens, index - 1, _NAME | {"number", "determiner"}, -1)]
    return before.kind in NOUNS and opener.text not in ("将", "把") and after.text not in ("为", "成", "好", "到")


def _english_verb(tokens: list[Token], index: int) -> str:
    before, token, after = tokens[index - 1 : index + 2]
    if token.ending == "ed" or (token.text.endswith("ed") and not token.text.endswith("eed")):
        return _participle(tokens, index)
    if " " in token.text:  # but not "after take off"
        is_event = token.kind == "repair" and not token.ending and before.kind == "preposition" and before.text != "to"
        return "plain" if is_event else token.kind
    if before.concepts in (("need",), ("require",)) and token.ending == "ing":
        return token.kind
    is_order = before.kind in _OPENS_ORDER or before.text == "to"
    if _names_thing(token):
        if token.ending or not is_order or before.kind == "failure":
            return "noun"
        is_paired = after.kind == "conjunction" and tokens[index + 2].kind == "repair"
        has_object = before.kind == "mark" and after.kind in NOUNS and not _is_subject(tokens, index + 1)
        return token.kind if is_paired or has_object or after.kind in ("determiner", "position") else "noun"
    if before.kind == "copula" and not token.ending:  # "is clean"
        return "plain"
    if token.concepts[0] in _ALWAYS_VERBS and (is_order or token.ending != "ing"):
        return token.kind
    if after.kind in NOUNS:
        is_gerund = token.ending == "ing" and before.kind in ("preposition", "copula")
        is_modifier = (token.ending == "ing" or "naming" in token.senses) and _is_subject(tokens, index + 1)
        return token.kind if (is_order or is_gerund) and not is_modifier else "noun"
    if before.kind in NOUNS and after.kind == "failure":
        return "noun"
    return "plain" if before.kind == "preposition" and not is_order and not token.ending else token.kind


def _participle(tokens: list[Token], index: int) -> str:
    before, token, after = tokens[index - 1 : index + 2]
    if after.text == "with" and tokens[index + 2].kind == "failure":  # "filled with smoke"
        return "plain"
    if after.kind in NOUNS and before.kind == "repair" and token.kind == "repair":  # "fitted rebuilt pump"
        return "adverb"
    is_modifier = token.concepts[0] not in _ALWAYS_VERBS and token.kind == "repair" and is_inside_name(tokens, index)
    return "noun" if is_modifier else token.kind


def is_inside_name(tokens: list[Token], index: int) -> bool:
    """An English participle between the words of one name: "replaced the cam operated valve"."""
    if tokens[index - 1].kind not in NOUNS or tokens[index + 1].kind not in NOUNS:
        return False
    opener = tokens[skip(tokens, index - 1, _NAME | {"determiner", "number"}, -1)]
    return opener.kind == "repair" or _is_subject(tokens, index + 1)


def _names_check(tokens: list[Token], index: int) -> bool:
    """A failure that only says what is looked for: "contamination check", "leak and function test"."""
    token = tokens[index]
    place = index + 1
    if tokens[place].kind == "conjunction":
        return token.concepts == ("leak",) and tokens[place + 1].kind == "check" and " " in tokens[place + 1].text
    check, following = tokens[place : place + 2]
    if check.kind != "check" or token.ending or token.concepts == (FAULTY,):
        return False
    is_order = following.kind in NOUNS or following.kind in ("determiner", "position")
    return not check.ending and ("naming" in token.senses or (token.text.endswith(("ion", "age")) and not is_order))


def _failure(tokens: list[Token], index: int) -> str:
    before, token, after = tokens[index - 1 : index + 2]
    if token.text in _LEVELS:
        return _state(tokens, index)
    if before.text in ("anti", "防", "抗"):
        return "noun"
    if not token.chinese and _names_check(tokens, index):
        return "plain"
    if "naming" in token.senses and token.ending != "ed" and ("watcher" in after.senses or "suffix" in after.senses):
        return "noun"
    if token.chinese and after.kind in NOUNS and before.kind not in NOUNS and before.kind not in _LINKS:
        if "naming" in token.senses:  # 进水电磁阀
            return "noun"
        if "repair" in token.senses:  # 脱开联轴器
            return "repair"
    if "part" in token.senses and token.ending != "ed":
        # "alarm not working", "replaced the chip"
        verb = tokens[skip(tokens, index - 1, frozenset({"determiner"}), -1)]
        if after.kind in ("failure", "copula") or verb.concepts == ("replace",):
            return "noun"
    if token.concepts == (FAULTY,) and _adds_nothing(tokens, index):
        return "plain"
    if token.concepts == ("high",) and after.kind == "failure" and not token.chinese and before.kind not in NOUNS:
        return "adverb"  # "excessive vibration"
    return "failure"


def _adds_nothing(tokens: list[Token], index: int) -> bool:
    """The 故障 of 短路故障 or 什么故障, the "bad" of "bad leak"."""
    before, token, after = tokens[index - 1 : index + 2]
    if before.text == "的":
        before = tokens[index - 2]
    if token.text == "bad":
        return after.kind == "failure"
    return "vague" in token.senses and (before.kind == "failure" or "asking" in before.senses)


def _function(tokens: list[Token], index: int) -> str:
    before, token, after = tokens[index - 1 : index + 2]
    if token.ending in ("ed", "s"):
        return "noun" if token.ending == "ed" and is_inside_name(tokens, index) else "function"
    if not token.chinese:
        is_head = before.kind in NOUNS and not token.ending and after.kind in ("failure", "copula")
        return "noun" if is_head or after.kind in NOUNS else "function"
    if after.kind in NOUNS and len(after.text) == 1:
        return "noun"
    is_named = len(token.text) > 1 and before.kind not in NOUNS and after.kind in NOUNS
    return "noun" if is_named and _is_subject(tokens, index + 1) else "function"


def _state(tokens: list[Token], index: int) -> str:
    """High, low, hot and open are failures only when they are said of something."""
    before, token, after = tokens[index - 1 : index + 2]
    subject = tokens[skip(tokens, index - 1, _LINKS, -1)]
    is_predicate = subject.kind in NOUNS or (_names_thing(subject) and subject.kind != "failure")
    if token.chinese:
        is_measured = "signal" in subject.senses or "fluid" in subject.senses or len(token.text) > 1
        is_stressed = before.kind == "adverb"
        is_last = after.kind in ("mark", "failure") or after.text == "了" or after.start > token.end
        is_motion = "function" in token.senses and subject.kind == "part"  # 工作台上升
        is_failure = is_predicate and (
            token.concepts == ("stay on",) or (not is_motion and (is_measured or is_stressed or is_last))
        )
    elif after.kind in NOUNS:
        head = tokens[skip(tokens, index + 1, NOUNS) - 1]
        is_measured = head.kind != "part" or ("fluid" in head.senses and token.concepts == ("low",))
        is_circumstance = before.kind == "preposition" and before.text not in ("with", "of", "for")  # "at high speed"
        is_failure = token.concepts[0] in _LEVELS and is_measured and not is_circumstance
    else:
        is_listed = subject.text in ("and", ",") and tokens[index - 2].kind in ("failure", "state")
        is_placed = token.concepts == ("holed",) and after.kind == "preposition"
        if token.text == "open" and subject.kind == "part" and subject.concepts[-1].split()[-1] in cue_set("opens"):
            return "plain"
        is_failure = is_placed or (is_predicate and after.kind != "failure") or is_listed or subject.text == "it"
    return "failure" if is_failure else "noun" if after.kind in NOUNS else "plain"


def _position(tokens: list[Token], index: int) -> str:
    before, token, after = tokens[index - 1 : index + 2]
    if token.text == "l" and before.kind == "number":
        return "plain"  # the unit in "6 L oil"
    leads_name = after.kind in NOUNS or after.kind in ("position", "number")
    if "part" in token.senses and after.kind not in NOUNS and after.kind != "position" and "axis" in token.concepts[0]:
        return "noun"  # an axis is a position only of the parts on it
    if not token.chinese or not token.senses:
        is_place = before.kind in NOUNS or before.kind in ("preposition", "determiner", "position", "repair")
        return "position" if leads_name or is_place or not token.senses or after.text == "of" else "plain"
    if (len(token.text) > 1 and "plain" not in token.senses) or before.kind == "position":
        return "position"
    if token.text in "上下内外" and before.kind in NOUNS:  # 电机上 is "on the motor"
        return "plain"
    # 开机后 and 更换轴承后 are "after", not "rear".
    verb = tokens[skip(tokens, index - 1, NOUNS | {"determiner"}, -1)]
    is_time = verb.kind in ("function", "verb") or (verb.kind in ("repair", "check") and verb is not before)
    return "position" if leads_name and not (is_time and token.text in "前后") else "plain"


def _preposition(tokens: list[Token], index: int) -> str:
    token = tokens[index]
    if "state" not in token.senses or tokens[index + 1].kind not in ("mark", "conjunction"):
        return "preposition"
    subject = tokens[skip(tokens, index - 1, _LINKS, -1)]
    return "failure" if subject.kind == "part" and subject.concepts[-1].endswith("light") else "preposition"


def _signal(tokens: list[Token], index: int) -> str:
    """The 位置 of 泄漏位置 only introduces the part."""
    return "plain" if tokens[index - 1].kind == "failure" and "plain" in tokens[index].senses else "signal"


_SETTLERS = {
    "signal": _signal,
    "repair": _verb,
    "check": _verb,
    "failure": _failure,
    "function": _function,
    "state": _state,
    "position": _position,
    "preposition": _preposition,
}
