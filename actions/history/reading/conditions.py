"""Which cases a question is about."""

import re
from typing import Any

from actions.history.reading.sentence import Sentence
from actions.history.reading.tokens import Token, Unclear
from graph.directory import Directory
from graph.history.query import CALENDAR
from graph.store.figures import Bound, Field, Topic
from nlu_models.cues import cue_set
from nlu_models.values.periods.calendar import around

FIELDS: tuple[Field, ...] = ("asset", "model", "workshop", "category", "work_type", "cause_class")
CASE_NOUNS = ("fault", "repair", "orders", "preventive")
_LABELLED_FIELDS = {"category": "work_type", "cause": "cause_class"}
_USED = re.compile(r"\b(?:use[sd]?|consumed?|through)\b|用[得的了]|消耗|领用")
Said = dict[str, Any]  # the fields of a Query that a message gives


def read_conditions(sentence: Sentence, directory: Directory, asset: str | None) -> Said:
    """`asset` is the one that is being talked about."""
    _drop_labels(sentence)
    said: Said = {"without": {}, "only": {}}
    for token in _excluded(sentence):
        if token.kind == "preventive":
            said["work"] = "faults"
        else:
            _add(said["without"], token)
    _settle_machines(sentence, directory)
    if asks_for_spares(sentence, directory):
        sentence.take("verb")
    for token in sentence.take(*FIELDS):
        _add(said["only"], token)
    if "asset" not in said["only"] and (pronouns := sentence.left("it") or (asset and _bare_it(sentence))):
        if not asset:
            raise Unclear("which_asset", *pronouns)
        said["only"]["asset"] = (asset,)
    sentence.take("it")
    said["codes"] = tuple(dict.fromkeys(token.value[0] for token in sentence.take("code")))
    said["topics"] = _topics(sentence)
    said["bounds"] = tuple(_bound(sentence, token) for token in sentence.take("limit"))
    said["repeats"] = bool(sentence.take("repeats"))
    return {name: value for name, value in said.items() if value}


def _bare_it(sentence: Sentence) -> list[Token]:
    """Not the "it" of "how long does it take" or "export it"."""
    return [
        it
        for it in sentence.left("maybe_it")
        if sentence.beside(it, 1, ("latest",)).kind in ("fault", "down", "measure")
    ]


def _add(names: dict[str, tuple[str, ...]], token: Token) -> None:
    if not token.value:
        raise Unclear("missing", token)
    names[token.kind] = tuple(dict.fromkeys((*names.get(token.kind, ()), *token.value)))


def _drop_labels(sentence: Sentence) -> None:
    """The "model" of "model VMC850" and the 类 of 液压类 ask for no grouping."""
    for noun in sentence.left("by", "alarm"):
        named = "code" if noun.kind == "alarm" else _LABELLED_FIELDS.get(noun.value, noun.value)
        is_asked = sentence.beside(noun, -1).kind in ("which", "each", "per", "how_many") and noun.kind == "by"
        for other in (sentence.beside(noun, -1), sentence.beside(noun, 1)):
            is_close = sentence.touches(noun, other) or noun.kind == "alarm" or other.end <= noun.start
            is_label = other.kind in (noun.value, named) and is_close
            if is_label and not (is_asked and len(other.value) > 1):
                sentence.use(noun)
    if sentence.all("code"):
        sentence.take("alarm", "this_fault")
    for noun in (noun for noun in sentence.left("by") if noun.value in CALENDAR):  # "the month of May"
        period = sentence.beside(noun, 1)
        is_same = period.kind == "period" and period.value == around(noun.value, period.value.start)
        if is_same and sentence.beside(noun, -1).kind not in ("which", "each", "per"):
            sentence.use(noun)


def _excluded(sentence: Sentence) -> list[Token]:
    excluded: list[Token] = []
    for word in sentence.left("without"):
        run: list[Token] = []
        step = 1 if word.value == "front" else -1
        token = sentence.beside(word, step, ("by", *(() if word.value == "front" else ("fault", "orders"))))
        while token.kind in (*FIELDS, "preventive") and (not run or _alike(token, run[0])):
            run.append(token)
            token = sentence.beside(token, step, ("and",))
        if run:
            excluded += sentence.use(word, *run)[1:]
            sentence.take("rest")
    return excluded


def _alike(first: Token, second: Token) -> bool:
    return first.kind == second.kind or {first.kind, second.kind} == {"work_type", "preventive"}


def _settle_machines(sentence: Sentence, directory: Directory) -> None:
    """A kind of machine beside one machine's name only says what that is."""
    assets = sentence.left("asset")
    for token in sentence.left("number"):  # "the two labellers", 三台注塑机
        counted, before = sentence.beside(token, 1, ("by",)), sentence.beside(token, -1)
        if counted.kind in FIELDS and len(counted.value) == token.value > 1 and before.kind != "order":
            sentence.use(token)
    # Where assets have no names, "excavator" is only the word for them.
    if (machines := sentence.left("machine")) and not assets and any(asset.name for asset in directory.assets):
        raise Unclear("missing", Token(machines[0].start, machines[0].end, "asset"))
    named = [token for token in assets if any(map(str.isdigit, sentence.words(token))) or len(token.value) == 1]
    for kind in (token for token in assets if named and token not in named and token.value):
        if not any(sentence.beside(kind, step).kind in ("and", "compare") for step in (-1, 1)):
            if not all(set(token.value) <= set(kind.value) for token in named):
                raise Unclear("words", kind)
            sentence.use(kind)


def asks_for_spares(sentence: Sentence, directory: Directory) -> bool:
    """The parts that were replaced are those of the spares column, where there is one."""
    nouns = {noun.value for noun in sentence.all("by")}
    is_replaced = {verb.value for verb in sentence.all("verb")} == {("replace",)} and not sentence.all("part")
    is_used = "part" in nouns and not sentence.all("verb") and bool(_USED.search(sentence.text.lower()))
    is_ranked = "part" in nouns or (not nouns and bool(sentence.all("order")) and bool(sentence.all("which")))
    return directory.has_spares and (
        "spares" in nouns or is_used or (is_replaced and is_ranked and not sentence.all("machine"))
    )


def _topics(sentence: Sentence) -> tuple[Topic, ...]:
    if sentence.all("code"):  # "tripped on E101" says no more than the code does
        sentence.use(*(failure for failure in sentence.left("failure") if failure.value in (("trip",), ("alarm",))))
    groups: list[list[Token]] = []
    for token in sentence.take("part", "failure", "verb"):
        if not groups or sentence.beside(token, -1).kind == "and":
            groups.append([])
        groups[-1].append(token)
    parts = [[token for token in group if _is_part(token, group)] for group in groups]
    terms = [[token for token in group if not _is_part(token, group)] for group in groups]
    # "bearings or seals replaced", "pump leaks and noise"
    for kind in (parts, terms):
        if len(given := list(filter(None, kind))) == 1:
            kind[:] = given * len(kind)
    return tuple(
        Topic(
            _concepts(part), _concepts(term), " ".join(map(sentence.words, sorted(part + term, key=lambda t: t.start)))
        )
        for part, term in zip(parts, terms, strict=True)
    )


def _is_part(token: Token, group: list[Token]) -> bool:
    """An oil leak is mostly of a hose or a seal, and not of the oil."""
    is_leaking = token.value[0] in cue_set("fluid") and any(other.kind == "failure" for other in group)
    return token.kind == "part" and not (is_leaking and len(token.value) == 1)


def _concepts(tokens: list[Token]) -> tuple[str, ...]:
    return tuple(concept for token in tokens for concept in token.value)


def _bound(sentence: Sentence, token: Token) -> Bound:
    """On each case. A limit on a group's total, as in "assets with over 10 hours", is not understood."""
    sign, limit, amount = token.value
    words = [
        other for step in (-1, 1) if (other := sentence.beside(token, step)).kind in ("measure", "down", "duration")
    ]
    of_cost = [word for word in words if word.value == "cost"]
    if of_cost and not amount:
        amount = "cost"
    if not amount or not sentence.all(*CASE_NOUNS, "times", "single", "per_case"):
        raise Unclear("words", token)
    sentence.use(*(of_cost if amount == "cost" else [word for word in words if word.value in (None, "downtime")])[:1])
    sentence.take("single", "per_case")
    return Bound(amount, sign, limit)
