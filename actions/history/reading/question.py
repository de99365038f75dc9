"""Makes a query of a message, or amends the last query with it."""

import re
from dataclasses import replace
from datetime import datetime

from actions.history.reading.conditions import CASE_NOUNS, Said, read_conditions
from actions.history.reading.figures import read_measures, read_work
from actions.history.reading.groupings import ORDERS
from actions.history.reading.sentence import Sentence
from actions.history.reading.shapes import read_shape
from actions.history.reading.tokens import Token, Unclear
from graph.directory import Directory
from graph.history.measures import OF_COST
from graph.history.query import Query
from graph.history.selecting import PLACES
from nlu_models.values.periods.calendar import Period, Unit, around, steps

RECENT_DAYS = 30
_HEADS = (*CASE_NOUNS, "measure", "down", "times", "list", "overview", "repeats")
_SCOPES = ("asset", "model", "workshop", "category", "code", "part", "period", "which", "it", "everywhere", *ORDERS)
_FORMS = ("by", "every", "trend", "alarm", "machine", "list", "once", "latest", "when", "single", "compare")
_PLURAL_PRONOUN = re.compile(r"(?i)\b(?:they|them|their|these|those)\b|[这那]些|它们")
_PRECEDING = re.compile(r"(?i)(?:the )?(?:previous|prior|preceding)\b|[前上]一")
_UNITS: tuple[Unit, ...] = ("day", "week", "month", "quarter", "year")


def read_query(sentence: Sentence, directory: Directory, now: datetime, last: Query | None, asset: str | None) -> Query:
    """`last` is the query just answered, and `asset` the one being talked about."""
    conditions = read_conditions(sentence, directory, asset)
    if unknown := sentence.left("unknown", "unsupported"):
        raise Unclear("words", *unknown)
    last = last if last and _follows(sentence) else None
    query = _amended(last, conditions, sentence) if last else Query(**conditions)
    measures = read_measures(sentence)
    if sentence.take("overview") and not measures:
        measures = {"measures": ("count", "downtime", "mttr") if directory.has_downtime else ("count",)}
    query = replace(query, **_periods(sentence, query, now), **measures)
    if "work" not in conditions:
        # "And the cost?" after a count of faults is the cost of all work orders, as it would be if asked first.
        is_new_subject = query.measure in OF_COST and not _PLURAL_PRONOUN.search(sentence.text)
        afresh: Said = {"work": None} if query.work == "faults" and is_new_subject else {}
        query = replace(query, **afresh | read_work(sentence, query.measures))
    sentence.take(*CASE_NOUNS, "everywhere")
    shape = read_shape(sentence, query, directory)
    query = _reshaped(query, shape, sentence, bool(measures)) if last else replace(query, **shape)
    query = replace(query, export=bool(sentence.take("export")), share=bool(sentence.take("share")) or query.share)
    if sentence.take("recent") and not query.periods:
        query = replace(query, periods=(Period(now - steps("day", RECENT_DAYS), now),))
    # With no time beside them, "so far" and 以前 mean the whole log.
    ends = sentence.left("since", "before")
    sentence.use(*(word for word in ends if word.value == "behind" or word is sentence.tokens[-1]))
    if not sentence.all("down"):  # a log cannot tell what is down now
        sentence.take("present")
    sentence.finish()
    return query


def _reshaped(query: Query, shape: Said, sentence: Sentence, has_measure: bool) -> Query:
    """A follow-up keeps the last form of answer unless it names another: "top 20" and "export" do not."""
    if query.by and not sentence.all(*_FORMS):
        shape.pop("by", None)
    by = shape.get("by", None if query.by == "case" and has_measure and not shape else query.by)
    if by != query.by:
        # A grouping lifts a filter that would leave it one row.
        narrower = (by, "asset") if by in PLACES else (by,)
        only = {f: names for f, names in query.only.items() if f not in narrower or names[1:] or sentence.all(f)}
        query = replace(query, only=only, by=None, order=None, top=None, summary=None, share=False)
    return replace(query, **shape)


def _follows(sentence: Sentence) -> bool:
    """A question that has both something to count and a scope of its own starts afresh."""
    if not (sentence.all(*_HEADS) and sentence.all(*_SCOPES)):
        return True
    first, final = sentence.tokens[0], sentence.tokens[-1]
    return first.kind in ("and", "again", "present") or (
        final.kind == "again" and not sentence.all("how_many", "which")
    )


def _amended(last: Query, conditions: Said, sentence: Sentence) -> Query:
    given = conditions.get("only", {})
    moves = sentence.all("everywhere") or any(field in given for field in PLACES)
    only = {field: names for field, names in last.only.items() if not (moves and field in PLACES)} | given
    if sentence.all("compare"):
        only |= {field: tuple(dict.fromkeys((*last.only.get(field, ()), *given[field]))) for field in given}
    query = replace(last, **conditions | {"only": only, "without": last.without | conditions.get("without", {})})
    if last.by in given and len(only[last.by]) == 1:  # a ranking of one is its figure
        return replace(query, by=None, order=None, top=None, summary=None)
    return query


def _periods(sentence: Sentence, query: Query, now: datetime) -> Said:
    for token in sentence.all("period"):
        word = sentence.beside(token, -1)
        if (
            word.kind in ("each", "per")
            and sentence.touches(word, token)
            and sentence.words(word) not in ("按", "分别")
        ):
            raise Unclear("words", Token(word.start, token.end, "period"))  # "by June", "every March"
    periods = _resolve_periods(sentence)
    if against := sentence.take("against"):
        unit: Unit = "year" if against[0].value == "year" else "month"
        words = sentence.words(against[0]).lower()
        unit = "week" if "week" in words or "周" in words else "quarter" if "q" in words or "季" in words else unit
        return {"periods": (periods or query.periods or (around(unit, now),))[:1], "against": against[0].value}
    if (steps_back := sentence.left("step_back")) and len(base := periods or query.periods) == 1:
        sentence.use(*steps_back)
        earlier = base[0].earlier(base[0].length)
        return {"periods": (base[0], earlier) if periods or sentence.all("compare") else (earlier,)}
    if len(periods) == 1 and _is_compared_with(sentence):
        current = next((around(unit, now) for unit in _UNITS if around(unit, periods[0].start) == periods[0]), None)
        if (other := query.periods[0] if query.periods else current) and other != periods[0]:
            periods = (other, *periods)
    return {"periods": periods, "against": None} if periods or sentence.all("all_time") else {}


def _resolve_periods(sentence: Sentence) -> tuple[Period, ...]:
    """After another period, "the previous month" or "the previous year" is counted from that one, not from now."""
    periods: list[Period] = []
    for token in sentence.take("period"):
        period = token.value
        if periods and _PRECEDING.match(sentence.words(token)):
            units = (unit for unit in _UNITS if period.start + steps(unit) == period.end)
            period = periods[-1].earlier(steps(unit) if (unit := next(units, None)) else period.length)
        periods.append(period)
    return tuple(dict.fromkeys(periods))


def _is_compared_with(sentence: Sentence) -> bool:
    """As in "more than last year", where the other side goes without saying."""
    [period, *_] = sentence.all("period")
    before = sentence.beside(period, -1)
    return before.kind == "compare" or (before.kind == "and" and sentence.beside(period, 1).kind == "compare")
