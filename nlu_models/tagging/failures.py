"""Failures made of several words: "won't start", 无法启动, 夹不紧, "no pressure", "leaking oil"."""

import re

from nlu_models.cues import cue_set
from nlu_models.tagging.token import NO_SENSES, NOUNS, Token, skip
from nlu_models.terms import Terms

_LEVEL = re.compile(r"(high|low)[ -]+([a-z]+)")
_MANNER = frozenset({"adverb", "normal"})
_DENIALS = frozenset({"no", "not", "unable"})


def join_failures(tokens: list[Token], terms: Terms) -> list[Token]:
    """Each rule may take words back off the end of `joined`, and gives the last index that it used."""
    joined = [tokens[0]]
    index = 1
    while index < len(tokens):
        token = tokens[index]
        if token.kind in _DENIALS:
            last = skip(tokens, index + 1, _MANNER)
            if concept := _denied_function(joined[-1], token, tokens[last : last + 2], terms):
                token, index = _failure(token, tokens[last], concept), last
        elif "unable after" in token.senses:
            token, index = _unable_after(joined, tokens, index, terms)
        elif token.kind == "failure":
            token, index = _qualified(joined, tokens, index, terms)
        elif token.text in cue_set("again") and _is_coined_repair(verb := tokens[index + 1]):
            token = Token(token.start, verb.end, verb.text, "repair", (verb.text,), NO_SENSES, chinese=True)
            index += 1
        elif token.text in cue_set("enters") and joined[-1].kind in NOUNS:
            token, index = _ingress(tokens, index)
        elif token.kind == "part" and tokens[index + 1].kind not in NOUNS and (level := _LEVEL.fullmatch(token.text)):
            # With no part after it to describe, "low pressure" is a signal and its state.
            joined.append(Token(token.start, token.start + level.end(1), level[1], "state", (level[1],), NO_SENSES))
            token = Token(token.start + level.start(2), token.end, level[2], "signal", (level[2],), NO_SENSES)
        joined.append(token)
        index += 1
    return joined


def _unable_after(joined: list[Token], tokens: list[Token], index: int, terms: Terms) -> tuple[Token, int]:
    token, after = tokens[index], tokens[index + 1]
    if _is_verb(joined[-1]):
        verb = joined.pop()
        # The object may come last: 回不了零 is a failure to 回零.
        if concept := _failure_by_name(verb.text, after, terms):
            return _failure(verb, after, concept), index + 1
        return _failure(verb, token, _failure_to(verb, terms)), index
    # With no verb before it, 不出 is the start of 不出油.
    if token.kind != "failure" and after.chinese:
        if concept := _failure_by_name(token.text[1:], after, terms):
            return _failure(token, after, concept), index + 1
        if joined[-1].kind in NOUNS and (after.kind in NOUNS or (len(after.text) == 1 and not after.senses)):
            return _failure(token, after, f"no {after.concepts[-1]}"), index + 1
    return token, index


def _is_coined_repair(verb: Token) -> bool:
    """Whatever has to be done again, 重新插接, is a repair."""
    return verb.chinese and len(verb.text) > 1 and verb.kind in ("verb", "noun") and not verb.senses


def _ingress(tokens: list[Token], index: int) -> tuple[Token, int]:
    """In 开关进了切削液, it is the switch that is at fault."""
    last = index + 2 if tokens[index + 1].text == "了" else index + 1
    what = tokens[last]
    is_fluid = "fluid" in what.senses and len(what.text) > 1
    if (is_fluid or what.text in cue_set("dirt")) and tokens[last + 1].kind not in NOUNS:
        return _failure(tokens[index], what, "water ingress" if is_fluid else "foreign object"), last
    return tokens[index], index


def _qualified(joined: list[Token], tokens: list[Token], index: int, terms: Terms) -> tuple[Token, int]:
    """A failure with what narrows it down, so that 漏油 and "leaking oil" are both ("oil", "leak")."""
    token, after = tokens[index], tokens[index + 1]
    concept = token.concepts[0]
    if concept == "leak" and not token.chinese:
        if "fluid" in joined[-1].senses:
            fluid = joined.pop()
            return _failure(token if token.ending in ("ed", "ing") else fluid, token, fluid.concepts[-1], "leak"), index
        if "fluid" in after.senses and tokens[index + 2].kind not in NOUNS:
            return _failure(token, token, after.concepts[-1], "leak"), index + 1
    elif concept == "difficult":  # 起动非常困难
        place = skip(joined, len(joined) - 1, _MANNER, -1)
        if function := joined[place].senses.get("function"):
            verb = joined[place]
            del joined[place:]
            return _failure(verb, token, f"hard {function}"), index
    elif general := terms.general_failure.get(concept):
        token.concepts = (concept.removesuffix(general).strip(), general)
    return token, index


def _failure(first: Token, last: Token, *concepts: str) -> Token:
    return Token(first.start, last.end, first.text, "failure", concepts, NO_SENSES, chinese=last.chinese)


def _is_verb(token: Token) -> bool:
    if token.kind in ("part", "signal") and len(token.text) > 1:
        return "function" in token.senses and not token.text.endswith(("器", "机"))
    return token.chinese and ("function" in token.senses or token.kind in ("verb", "repair"))


def _failure_to(verb: Token, terms: Terms) -> str:
    if function := verb.senses.get("function"):
        return terms.failure_to[function]
    return f"no {verb.senses.get('repair') or verb.words[0]}"


def _failure_by_name(verb: str, rest: Token, terms: Terms) -> str | None:
    function = terms.senses.get(verb + rest.text, NO_SENSES).get("function")
    return terms.failure_to[function] if function and rest.chinese else None


def _denied_function(before: Token, denial: Token, following: list[Token], terms: Terms) -> str | None:
    """The failure that a denial makes with the next word, unless it rules a failure out or is just talk."""
    word = following[0]
    if word.kind == "mark":
        return None
    if word.kind == "failure" and (denial.kind == "no" or "function" not in word.senses):
        return None
    after = following[1]
    # In "no pressure drop" and 不是启动电机, the word belongs to what follows.
    if denial.kind == "no":
        if after.kind in ("failure", "part", "signal", "state") and (not after.chinese or after.start == word.end):
            return None
        if "function" in word.senses:
            return _failure_to(word, terms)
        is_lacked = word.kind in NOUNS and before.text in ("has", "have", "had") and after.kind not in NOUNS
        return f"no {word.concepts[-1]}" if is_lacked or word.kind == "signal" or "fluid" in word.senses else None
    if "function" in word.senses:
        return _failure_to(word, terms)
    if denial.kind == "unable":
        return _failure_to(word, terms) if word.kind in ("verb", "noun", "part", "signal", "repair", "state") else None
    is_doing = word.kind == "verb" and (before.kind in NOUNS if word.chinese else word.ending == "ing")
    return _failure_to(word, terms) if is_doing else None
