"""Which figures a question asks for, and of which work."""

import re

from actions.history.reading.conditions import CASE_NOUNS, Said
from actions.history.reading.sentence import Sentence
from actions.history.reading.tokens import Token
from actions.history.reading.words import words_in
from graph.history.measures import IN_HOURS, OF_COST, Measure
from nlu_models.normalise import fold

_LASTING = re.compile(r"(?i)last(?: (?:on|in|for|at)\b|\W*$|,)")  # "how long does a fault last"
Found = list[tuple[Token, Measure]]


def read_measures(sentence: Sentence) -> Said:
    hints = sentence.take("unit", "duration") + sentence.all("dear", "long") + _days(sentence)
    if hints and not sentence.all("when"):
        sentence.use(*(word for word in sentence.left("latest") if _LASTING.match(sentence.text, word.start)))
    found = _named(sentence, hints)
    found += _counts(sentence, found)
    found += _find_enumerated_measures(sentence, found)
    down, asking = sentence.take("down"), sentence.take("how_many")
    if not found and down:
        before = sentence.beside(down[0], -1)  # "how many stops", but 多少 may as well be "how much"
        found = [(down[0], "count" if before in asking and sentence.words(before) != "多少" else "downtime")]
    elif not found and sentence.all("how_much") and sentence.all("repair", "maintenance"):
        found = [(sentence.all("how_much")[0], "cost")]
    elif not found and asking:
        found = [(asking[0], "count")]
    measures = tuple(dict.fromkeys(measure for _, measure in sorted(found, key=lambda pair: pair[0].start)))
    unit = next((hint.value for hint in hints if hint.value in ("minute", "day")), "hour")
    return {"measures": measures, "unit": unit} if measures else {}


def _named(sentence: Sentence, hints: list[Token]) -> Found:
    found: Found = [(token, token.value) for token in sentence.take("measure")]
    if any(measure in IN_HOURS for _, measure in found):  # "the longest MTBF" names no second measure
        return found + [(hint, "cost") for hint in hints if hint.kind == "dear"]
    # "How many hours did it cost us?"
    asking = sentence.all("how_many", "how_much")
    if len(asking) == 1 and sentence.beside(asking[0], 1) in hints and not sentence.all("and"):
        found = [(token, measure) for token, measure in found if measure != "cost"]
    apart = [hint for hint in hints if sentence.beside(hint, -1).kind in ("how_many", "and", "down")]
    return found + [(hint, "cost" if hint.kind == "dear" else "downtime") for hint in (apart if found else hints)]


def _counts(sentence: Sentence, found: Found) -> Found:
    """Beside another measure, a count must be asked for in its own right."""
    counting = [token for token in sentence.take("times") if not _is_counter(sentence, token)]
    counting += [token for token in sentence.all("how_many") if sentence.beside(token, 1).kind in CASE_NOUNS]
    if not found:
        return [(token, "count") for token in counting]
    attached = [
        token for token in counting for other, _ in found if other.end <= token.start and sentence.touches(other, token)
    ]
    if attached and all(measure == "downtime" for _, measure in found) and sentence.words(attached[0]) != "数":
        found.clear()  # "downtime events"
        return [(attached[0], "count")]
    is_list = sentence.all("and") or len(sentence.all("how_many", "how_much", "duration")) > 1
    return [
        (token, "count")
        for token in counting
        if token not in attached and (is_list or sentence.beside(token, -1).kind == "how_many")
    ]


def _find_enumerated_measures(sentence: Sentence, found: Found) -> Found:
    """Return the nouns that stand for a figure because they are listed with one: "faults, downtime and cost"."""
    figures = {token for token, _ in found} | set(sentence.all("down"))
    items = [token for token in sentence.all("fault", "orders", "down") if _is_list_item(sentence, token, figures)]
    if not items or not sentence.all("and") or sentence.all("list", "export"):
        return []
    stops = [token for token in sentence.all("down") if token in items or not found]
    return [(token, "downtime" if token in stops else "count") for token in (*items, *stops)]


def _is_list_item(sentence: Sentence, token: Token, figures: set[Token]) -> bool:
    """Return whether a conjunction or comma joins `token` to one of `figures`, and it modifies no other word."""
    is_joined = False
    for step in (-1, 1):
        other = sentence.beside(token, step, ("and", "total"))
        between = sentence.text[min(token.end, other.end) : max(token.start, other.start)]
        is_separated = sentence.beside(token, step, ("total",)).kind == "and" or "," in fold(between)
        if not is_separated and (other in figures or other.kind in ("times", "how_many", "duration", "unit")):
            return False
        is_joined |= is_separated and other in figures
    return is_joined


def read_work(sentence: Sentence, measures: tuple[Measure, ...]) -> Said:
    """Cost is of all work orders unless it is asked of faults, and "repair cost" does not ask that."""
    included = [word for word in sentence.left("including") if _is_near(sentence, word, "preventive")]
    nouns = sentence.take(*CASE_NOUNS)
    # As an order, "break down the cost" is not about breakdowns.
    kinds = {
        noun.kind
        for noun in nouns
        if not (noun is sentence.tokens[0] and sentence.words(noun).lower() in ("break", "break down"))
    }
    if sentence.use(*included) or names_both_kinds(sentence):
        return {"work": "both"}
    if "preventive" in kinds:
        return {"work": "preventive"}
    if sentence.all("work_type"):
        return {}
    per_case_words = (word for token in sentence.all("per_case") for word in words_in(fold(sentence.words(token))))
    if "fault" in kinds or any(word.kind == "fault" for word in per_case_words):
        # In "faults and cost" the faults are one figure of two; "how many faults, and their cost" is about them.
        is_enumerated = "count" in measures and OF_COST.intersection(measures) and not sentence.all("how_many")
        return {"work": None if is_enumerated else "faults"}
    if "orders" in kinds or sentence.all("verb", "maintenance"):
        return {"work": "orders"}
    is_record = sentence.all("list") and sentence.all("how_many")
    if is_record or ("repair" in kinds and measures[0] not in OF_COST and not sentence.all("list")):
        return {"work": "orders" if is_record else "faults"}
    return {}


def names_both_kinds(sentence: Sentence) -> bool:
    """As "repairs and servicing" does, and "preventive repairs" does not."""
    others = sentence.all("fault") or (sentence.all("and", "compare") and sentence.all("repair"))
    return bool(others and sentence.all("preventive"))


def _is_near(sentence: Sentence, token: Token, kind: str) -> bool:
    return any(sentence.beside(token, step).kind == kind for step in (-1, 1))


def _is_counter(sentence: Sentence, token: Token) -> bool:
    """The 次 of 最近5次, and the "times" of "repair times"."""
    before = sentence.beside(token, -1)
    return before.kind == "number" or (before.kind == "repair" and sentence.words(token).lower() == "times")


def _days(sentence: Sentence) -> list[Token]:
    """As a unit: "how many days was it down"."""
    days = [t for t in sentence.left("by") if t.value == "day" and sentence.beside(t, -1).kind == "how_many"]
    return sentence.use(*days) if sentence.all("down", "measure") else []
