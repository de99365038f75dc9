"""Finds the site's own names in a question: assets, workshops, models, categories, work types and codes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from string import ascii_lowercase

from actions.history.reading.spellings import Spellings
from actions.history.reading.tokens import Token
from actions.history.reading.words import words_in
from actions.history.reading.workshops import workshops_in
from actions.knowledge import Knowledge
from graph.directory import Directory
from graph.history.work_types import is_preventive
from nlu_models.codes import canonical_code
from nlu_models.cues import cue_set
from nlu_models.normalise import fold, is_han
from nlu_models.values.numbers import INTEGER
from nlu_models.values.spans import is_whole

_CATEGORIES = (
    "mechanical|mechanics|机械",
    "electrical|electric|electrics|电气|电器|电路",
    "hydraulic|hydraulics|液压",
    "pneumatic|pneumatics|气动|气路",
    "lubrication|lube|润滑",
    "cooling|冷却",
    "process|工艺",
    "instrumentation|instrument|仪表",
    "software|软件",
    "controls|control|控制",
)
_NUMBERED_MACHINE = re.compile(
    rf"(?:machine|asset|unit) (?:no\.? ?|#)?(?!(?:19|20)[0-9][0-9])[0-9]{{1,6}}|{INTEGER}[号#](?:机台|机器|机|设备)"
)
_WORD = re.compile(r"[A-Za-z0-9]+(?:[-_./][A-Za-z0-9]+)*")
_WORD_FOLLOWS = re.compile(r"'[dm]| (?!(?:vs|and|or|in|had|has|have|last|this|for|during|since|between)\b)[a-z]")
_BEFORE_ID = re.compile(r"(?:asset|machine|unit|equipment|设备|机器|机台|资产|编号|#|no\.?) ?$")
_BEHIND_ID = re.compile(r"[号#]?(?:设备|机器|机台|机)|[号#]")
_SAYS_CODE = re.compile("code|alarm|error|码|报警")
_URGENT = ("emergency", "urgent", "抢修", "紧急维修", "紧急")
_JOBS = r" ?(?:work ?order|job|ticket|order|wo|工单|单)"
_RANK = 50  # above the same words read as a part, a time or a word of the grammar


def names_in(text: str, folded: str, knowledge: Knowledge) -> Iterator[Token]:
    """A value is the tuple of names meant. An empty one is for what looks like such a name, but is not in the log."""
    directory = knowledge.directory()
    for mention in knowledge.assets_in(text):
        ids = tuple(asset.id for asset in mention.assets)
        yield Token(mention.start, mention.end, "asset", ids, _RANK if ids else 1)
    yield from _plain_ids(text, folded, directory)
    yield from workshops_in(folded, directory.workshops)
    yield from _models(directory.models).find(folded)
    yield from (_ranked_work_type(token, folded) for token in _work_types(directory.work_types).find(folded))
    yield from _categories(directory.categories).find(folded)
    if directory.profile.has_cause_classes:
        yield from _index_cause_classes(tuple(directory.profile.cause_classes.values())).find(folded)
    yield from _codes(directory.codes, with_numbers=bool(_SAYS_CODE.search(folded))).find(folded)


@lru_cache(32)
def _models(models: tuple[str, ...]) -> Spellings:
    """A model that is a type of machine includes its subtypes: "the compressors" includes each "Air Compressor"."""
    subtypes: dict[str, list[str]] = {fold(name): [] for name in models if name.replace(" ", "").isalpha()}
    for name in models:
        folded = fold(name)
        starts = (index for index in range(1, len(folded) - 1) if folded[index - 1] == " " or is_han(folded[index]))
        for ending in subtypes.keys() & (folded[index:] for index in starts):
            subtypes[ending].append(name)
    return Spellings("model", ((name, (name, *subtypes.get(fold(name), ())), _RANK + 1) for name in models))


@lru_cache(4)
def _index_cause_classes(classes: tuple[str, ...]) -> Spellings:
    """A class outranks the same words read as a failure. One that is a word of the grammar, as "Other", is left out."""
    names = (name for name in classes if all(word.end - word.start < len(name) for word in words_in(fold(name))))
    return Spellings("cause_class", ((name, (name,), 2) for name in names))


@lru_cache(4)
def _codes(cells: tuple[str, ...], with_numbers: bool) -> Spellings:
    named = (cell for cell in cells if with_numbers or not cell.isdigit())
    return Spellings("code", ((cell, (canonical_code(cell),), _RANK) for cell in named))


@lru_cache(4)
def _work_types(work_types: tuple[str, ...]) -> Spellings:
    def synonyms(name: str) -> tuple[str, ...]:
        return (name, *_URGENT) if any(word in fold(name) for word in _URGENT) else (name,)

    return Spellings("work_type", ((word, (name,), 3) for name in work_types for word in synonyms(name)))


def _ranked_work_type(token: Token, folded: str) -> Token:
    """Where a log has the type "Breakdown", "breakdowns" are still all faults. "Breakdown jobs" are of that type."""
    [name] = token.value
    is_general = is_preventive(name) or fold(name) in ("fault", "failure", "repair", "故障", "维修")
    is_marked = re.search("type|类型", folded) or (not is_general and re.search(re.escape(fold(name)) + _JOBS, folded))
    return replace(token, rank=_RANK) if is_marked else token


@lru_cache(4)
def _categories(categories: tuple[str, ...]) -> Spellings:
    """All the spellings of one category are meant, in either language."""
    same: dict[tuple[str, ...], list[str]] = {}
    for name in categories:
        stem = re.sub("(?<=.)(?:故障|问题|系统|类| faults?| failures?| systems?)+$", "", fold(name))
        words = next((words.split("|") for words in _CATEGORIES if stem in words.split("|")), [stem])
        systems = [word + (" system" if word.isascii() else "系统") for word in words]
        same.setdefault((*words, *systems), []).append(name)
    return Spellings(
        "category", ((word, tuple(names), _RANK) for words, names in same.items() for word in (*names, *words))
    )


def _is_no_year(word: str) -> bool:
    return word.isdigit() and len(word) == 4 and word[:2] not in ("19", "20")


def _plain_ids(text: str, folded: str, directory: Directory) -> Iterator[Token]:
    """Ids such as "D" or "1042", which only their capitals or the word beside them tell from other words."""
    plain = directory.plain_ids
    has_letters = not plain.keys().isdisjoint(ascii_lowercase)
    for found in _WORD.finditer(folded) if plain else ():
        (start, end), word = found.span(), found[0]
        behind = _BEHIND_ID.match(folded, end)
        word_before = folded[:start].split()[-1:]
        is_marked = behind or _BEFORE_ID.search(folded, 0, start) or cue_set("machine").intersection(word_before)
        is_article = word in ("a", "i") and _WORD_FOLLOWS.match(folded, end) and (word == "i" or not word_before)
        is_capital = text[start:end].isupper() and not text.isupper() and not is_article
        is_letter = len(word) == 1 and word.isalpha() and folded[start - 1 : start] != "'"
        is_english = word in ("a", "i") and not is_capital and _WORD_FOLLOWS.match(folded, end)
        if word in plain and (
            is_marked or is_capital or len(word) > 4 or _is_no_year(word) or (is_letter and not is_english)
        ):
            yield Token(start, behind.end() if behind else end, "asset", (plain[word],), _RANK)
        elif has_letters and is_letter and not is_english and (is_marked or is_capital):
            yield Token(start, behind.end() if behind else end, "asset", (), 3)
    for found in _NUMBERED_MACHINE.finditer(folded):
        if is_whole(folded, *found.span()) and not plain.keys() & set(_WORD.findall(found[0])):
            yield Token(*found.span(), "asset", ())
