"""What a header names, judged by its words alone."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import compress, islice, product
from typing import NamedTuple

from nlu_models.normalise import fold

# Added to a header's place in its list, by how it was recognised.
_TRIMMED, GUESSED, BY_HEAD = 1000, 2000, 3000

_LONGEST_HEADER = 80
_FILLER_KINDS = {
    "prose": (
        "symptom",
        "check",
        "cause",
        "repair",
        "narrative",
        "spares",
        "failed_part",
        "category",
        "workshop",
        "work_type",
    ),
    "time": ("reported", "finished", "downtime_hours"),
    "unit": ("downtime_hours", "cost"),
}
_OF_AN_ASSET = {"id": "asset", "tag": "asset", "type": "model", "model": "model", "name": "asset_name"}
_BRACKETS = re.compile(r"[(\[【].*?[)\]】]")
_MONEY = re.compile(r"[£$€¥￥]|[(（/][万千]?元|(?<![a-z])(?:usd|eur|gbp|aud|rmb|cny)(?![a-z])", re.IGNORECASE)
_PREPOSITIONS = ("for", "in", "on", "from", "after", "before", "per")
# The last character of a Chinese noun tells its class, and these end the names of machines and vehicles.
_MACHINE_ID = re.compile(r".*(?:[机车泵炉器床梯船柜釜罐塔仪]|机组|设备|车辆|模具)(?:编号|编码|代号|位号|号)")
# A header can be a question, as in a form. The first pattern that matches gives its field.
_QUESTIONS = {
    "ignore": re.compile(r"^who\b|谁"),
    "downtime_hours": re.compile(r"\bhow (?:long|many (?:hours|minutes))\b|多久|多长时间"),
    "cost": re.compile(r"^how much\b|多少钱"),
    "finished": re.compile(
        r"^(?:when|what time)\b.*\b(?:fixed|finished|repaired|back|restart)|(?:何时|时候).*(?:好|完|恢复)"
    ),
    "reported": re.compile(r"^(?:when|what (?:time|date|day))\b|何时|哪天|时候"),
    "asset": re.compile(r"^(?:which|what) (?:machine|equipment|asset|vehicle|unit)\b|哪台|哪个(?:机|设备)"),
    "workshop": re.compile(r"^where\b|^which (?:line|area|workshop|department)\b|哪个车间"),
    "spares": re.compile(r"^(?:which|what) (?:spare )?(?:parts?|spares?)\b|换[了的]?(?:啥|什么)"),
    "cause": re.compile(r"^why\b|^what\b.*\bcause|为啥|为什么|(?:啥|什么)原因"),
    "repair": re.compile(
        r"^(?:how|what)\b.*\b(?:do|done|did$|fix|repair|resolv|solv|action)|(?:怎么|咋|如何|怎样)(?:修|处理|解决|弄)|(?:做|干|修)了(?:啥|什么)"
    ),
    "symptom": re.compile(r"^what\b|啥|什么|怎么|咋|哪[里儿]?坏"),
}
# Chinese composes words freely: 停 with a word for time is a downtime, as in 停歇台时.
_STOP_DURATION = re.compile(r"[^不]{0,4}停.{0,3}(?:时|时间|时长|时数|分钟|小时|天数)")
_END_TIME = re.compile(r"(?:实际)?(?:结束|完成).{1,4}(?:时间|日期)")  # the verb comes before its object
_JOINED_UNIT = re.compile(r"(.+)(?:hour|hr|minute|min)")
_MAX_EXPANSIONS = 100
_CAMEL_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[a-z]+|\d+|[^\W\da-z_]")  # each Chinese character is a word


class Meaning(NamedTuple):
    doubt: int  # the least doubtful column gets a field that takes only one
    field: str


def meanings(header: str) -> list[Meaning]:
    """The fields that the header could name, likeliest first. The cells decide between them."""
    return list(_meanings(header)) if len(header) <= _LONGEST_HEADER else []


def names_exactly(header: str) -> bool:
    return any(meaning.doubt < GUESSED for meaning in meanings(header))


def is_machine_name(text: str) -> bool:
    """Return whether `text` ends in a kind of machine, as "Feed pump 2" and 注塑机 do."""
    words = [word for word in _words(text[:_LONGEST_HEADER]) if not word.isdigit()]
    return bool(_match_machine_id([*words, "编号"])) or any(each.field == "asset" for each in _exact(words[-1:], 0))


def is_known(header: str) -> bool:
    """Strict enough that a sentence which ends in "failure" is not taken for a header."""
    if names_exactly(header):
        return True
    return (
        bool(meanings(header))
        and not re.search(r"[,，。:：;；]|\d{2}", header)
        and len(_words(header)) <= 8
        and (not header.isascii() or len(_words(header)) <= 3)
    )


def get_list_rank(doubt: int) -> int:
    """Return the position in the vocabulary of the header that was matched with `doubt`."""
    return doubt % _TRIMMED


@lru_cache(maxsize=4096)
def normalise_header(header: str) -> str:
    """Return `header` in lower case and simplified script, with single spaces between its words."""
    return " ".join(re.findall(r"[^\W_]+", fold(_CAMEL_JOINT.sub(" ", header[:_LONGEST_HEADER])).lower()))


def header_key(header: str) -> str:
    """The form in which a user's correction is compared with a header."""
    return "".join(re.findall(r"[^\W_]", fold(header).lower())) or header.strip()


@lru_cache(maxsize=4096)
def _meanings(header: str) -> tuple[Meaning, ...]:
    if header.strip() == "#":
        return (Meaning(0, "row_number"),)
    words = _words(header)
    if (header.endswith(("?", "？")) and not _match_question(header)) or "是否" in header:
        return (Meaning(BY_HEAD, "ignore"),)  # its cells say yes or no
    if (len(words) > 1 and words[0] == "parent") or "".join(words).startswith(("上级", "父")):
        return (Meaning(_TRIMMED, "ignore"),)  # "Parent Asset" is not the asset
    chinese, latin = [word for word in words if not word.isascii()], [word for word in words if word.isascii()]
    found: list[Meaning] = []
    for spelling in (words, chinese, latin) if chinese and latin else (words,):
        found += _exact(spelling, 0) + _trimmed(spelling)
    if not found:
        found = _parts(header) or _match_question(header) or _of_a_thing(latin)
    if not found:
        found = _match_machine_id(chinese) or _match_abbreviated(latin) or _match_joined_unit(latin)
    if not found and _END_TIME.fullmatch("".join(chinese)):
        found = [Meaning(GUESSED, "finished")]
    if not found:
        found = _by_head(chinese) or _match_phrase(latin)
        if _STOP_DURATION.fullmatch("".join(chinese)) and all(each.field != "downtime_hours" for each in found):
            found = [*found, Meaning(BY_HEAD, "downtime_hours")]
    if _MONEY.search(header):  # "Total £", 合计(元)
        found = [meaning for meaning in found if meaning.field == "cost"] or [Meaning(GUESSED, "cost")]
    return tuple(sorted(set(found)))


def _words(header: str) -> list[str]:
    text = fold(_CAMEL_JOINT.sub(" ", header)).lower().replace("#", " id ")
    words = _WORD.findall(_BRACKETS.sub(" ", text)) or _WORD.findall(text)
    return [word.removesuffix("s") if len(word) > 2 and not word.endswith("ss") else word for word in words]


def _exact(words: list[str], doubt: int) -> list[Meaning]:
    known = _vocabulary()[0]
    found = known.get("".join(words))
    if not found and len(words) > 1 and words[-1] in _vocabulary()[1]["id"]:
        found = known.get("".join(words[:-1]) + "id")
    if not found and words and words[-1].isascii():
        # Written without spaces, as in WORKORDERNUMBER.
        joined = "".join(words)
        stems = (joined.removesuffix(end) for end in _vocabulary()[1]["id"] if joined.endswith(end))
        found = next((known[stem + "id"] for stem in stems if len(stem) > 1 and stem + "id" in known), None)
    return [Meaning(doubt + meaning.doubt, meaning.field) for meaning in found or ()]


def _trimmed(words: list[str]) -> list[Meaning]:
    """The header without the words that only say what kind of value it is."""
    if len(words) > 1 and words[-1].isdigit():  # "Cause 2"
        return _exact(words[:-1], _TRIMMED)
    if "of" in words[1:-1]:  # "Date of failure", "Description of the problem", "Cause of failure"
        head = words[: words.index("of", 1)]
        turned = [word for word in words[len(head) :] + head if word not in ("of", "the")]
        alone = [meaning for meaning in _exact(head, _TRIMMED) if meaning.field != "row_number"]
        return _exact(turned, _TRIMMED) or _trimmed(turned) or alone
    found = []
    for kind, fields in _FILLER_KINDS.items():
        for rest in _shortened(words, _vocabulary()[1][kind]):
            spellings = [rest, [*rest, "date"], [*rest, "时间"]] if kind == "time" else [rest]
            found += [meaning for each in spellings for meaning in _exact(each, _TRIMMED) if meaning.field in fields]
    return found


def _shortened(words: list[str], fillers: frozenset[str]) -> Iterator[list[str]]:
    """The header as one filler after another is taken from its ends."""
    for size in (2, 1):
        for filler, rest in ((words[-size:], words[:-size]), (words[:size], words[size:])):
            if rest and "".join(filler) in fillers:
                yield rest
                yield from _shortened(rest, fillers)
                return


def _parts(header: str) -> list[Meaning]:
    """A header that lists several things, such as "Cause and action" or "故障现象及处理"."""
    parts = [part for part in re.split(r"(?i)\band\b|[&+、及与和與]|(?<!\b[a-z])/", header) if part.strip()]
    found = [each[0] for part in parts if (each := _meanings(part))] if len(parts) > 1 else []
    told = {meaning.field for meaning in found} & {"symptom", "check", "cause", "repair"}
    if len(told) > 1:
        return [Meaning(_TRIMMED, "narrative")]
    if told:
        return [Meaning(_TRIMMED, told.pop())]
    return [Meaning(GUESSED + meaning.doubt, meaning.field) for meaning in found]


def _of_a_thing(words: list[str]) -> list[Meaning]:
    """A header such as "Pump No", "Pump Type" or "Supplier No"."""
    owners = {meaning.field for meaning in _exact(words[:-1], 0)}
    if not owners:
        return []
    last = "id" if words[-1] in _vocabulary()[1]["id"] else words[-1]
    if "asset" in owners and last in _OF_AN_ASSET:
        return [Meaning(_TRIMMED, _OF_AN_ASSET[last])]
    if last == "name" and "".join(words[:-1]) in ("task", "job", "workorder", "wo", "order", "ticket", "request"):
        return [Meaning(_TRIMMED, "description")]
    return [Meaning(_TRIMMED, "ignore")] if "ignore" in owners and last in ("id", "unit") else []


def _match_question(header: str) -> list[Meaning]:
    text = normalise_header(header)
    return [Meaning(GUESSED, field) for field, pattern in _QUESTIONS.items() if pattern.search(text)][:1]


def _match_machine_id(characters: list[str]) -> list[Meaning]:
    """Match a header such as 机车编号 or 注塑机号."""
    is_machine = _MACHINE_ID.fullmatch(text := "".join(characters)) and not text.endswith(
        ("手机号", "司机号", "司机编号")
    )
    return [Meaning(GUESSED, "asset")] if is_machine else []


def _match_joined_unit(words: list[str]) -> list[Meaning]:
    """Match a database column name that ends in its unit with no separator, as DOWNTIMEHRS does."""
    joined = _JOINED_UNIT.fullmatch(words[0]) if len(words) == 1 else None
    found = _exact([joined[1]], _TRIMMED) if joined else []
    return [meaning for meaning in found if meaning.field == "downtime_hours"]


def _match_abbreviated(words: list[str]) -> list[Meaning]:
    """Match a header with words cut short or stripped of vowels: "REAS_FOR_REPAIR_DESC", "Main wk ctr"."""
    if sum(map(len, words)) < 5 or len(words) > 5 or not all(map(_expand_word, words)):
        return []
    options = map(_expand_word, words)
    spellings = (list(spelling) for spelling in islice(product(*options), _MAX_EXPANSIONS) if list(spelling) != words)
    found = (meaning for spelling in spellings for meaning in _exact(spelling, 0) + _trimmed(spelling))
    return [Meaning(GUESSED + get_list_rank(meaning.doubt), meaning.field) for meaning in found]


@lru_cache(maxsize=4096)
def _expand_word(word: str) -> list[str]:
    """Return the vocabulary's words that `word` is, starts, or abbreviates by leaving out vowels."""
    if word in _get_vocabulary_words():
        return [word]
    if len(word) > 1 and not re.search(r"[aeiou\d]", word[1:]):
        return list(filter(re.compile(".*?".join(word)).match, _get_vocabulary_words()))
    return [full for full in _get_vocabulary_words() if full.startswith(word)] if len(word) > 2 else []


def _match_phrase(words: list[str]) -> list[Meaning]:
    """Match an English phrase by its head, which comes before a preposition or a unit, and otherwise last."""
    for index, word in enumerate(words[1:-1], 1):
        if word in _PREPOSITIONS:  # "Alarm code in firmware 2", but not "Reason for delay"
            found = _exact(words[:index], 0) + _trimmed(words[:index])
            is_specific = [index > 1 or meaning.field in _FILLER_KINDS["unit"] for meaning in found]
            return [Meaning(BY_HEAD + each.doubt, each.field) for each in compress(found, is_specific)]
        if word in _vocabulary()[1]["unit"]:  # "DOWNTIME_HRS_SHOP"
            found = [meaning for meaning in _trimmed(words[: index + 1]) if meaning.field == "downtime_hours"]
            if found:
                return [Meaning(BY_HEAD + meaning.doubt, meaning.field) for meaning in found]
    return _by_head(words)


def _by_head(words: list[str]) -> list[Meaning]:
    """The last words say what a thing is: "Reported Problem" is a problem, and "Problem Owner" is not."""
    for start in range(1, len(words)):
        tail = words[start:]
        if found := _exact(tail, 0) + _trimmed(tail):
            # Anything has a number, a type and a code, so these alone say too little.
            vague = "".join(tail) in ("type", "code", "类型", "代码", "no", "number", "nr", "num", "序", "序号")
            return [] if vague else [Meaning(BY_HEAD + meaning.doubt, meaning.field) for meaning in found]
    return []


@cache
def _load_vocabulary_file() -> dict[str, dict[str, str]]:
    return tomllib.loads(files("graph.reading").joinpath("headers.toml").read_text(encoding="utf-8"))


@cache
def _get_vocabulary_words() -> dict[str, None]:
    """Return the English words of all known headers, in the order of the vocabulary."""
    lists = (listed for section in ("fields", "words") for listed in _load_vocabulary_file()[section].values())
    return dict.fromkeys(word for listed in lists for word in _words(listed) if word.isascii())


@cache
def _vocabulary() -> tuple[dict[str, list[Meaning]], dict[str, frozenset[str]]]:
    data = _load_vocabulary_file()
    known: dict[str, list[Meaning]] = {}
    for field, listed in data["fields"].items():
        headers = f"{listed},{data['sap'][field]}" if field in data["sap"] else listed
        for rank, header in enumerate(headers.split(",")):
            known.setdefault("".join(_words(header)), []).append(Meaning(rank, field))
    fillers = {kind: frozenset(word.strip() for word in listed.split(",")) for kind, listed in data["words"].items()}
    return known, fillers
