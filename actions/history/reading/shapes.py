"""What form the answer takes: one figure, a ranking, a trend, a comparison or a list of cases."""

from actions.history.reading.conditions import CASE_NOUNS, Said
from actions.history.reading.groupings import ORDERS, is_asked, read_comparison, read_grouping, what_is_ranked
from actions.history.reading.sentence import Sentence
from graph.directory import Directory
from graph.history.measures import ADDITIVE
from graph.history.query import CALENDAR, Query

_MEANS = {"downtime": "mttr", "cost": "mean_cost"}
_LEADERS = (*ORDERS, "latest", "recent", "once", "list")
_AGGREGATES = ("how_many", "how_much", "total", "average", "share", "overview", "times")
_FIGURES = (*_AGGREGATES, "measure", "duration", "unit")


def read_shape(sentence: Sentence, so_far: Query, directory: Directory) -> Said:
    said: Said = {}
    if orders := sentence.take(*ORDERS):
        # "The top 5 with the fewest faults" is about the fewest.
        said["order"] = next((token.value for token in orders if token.value not in (None, "most")), "most")
    if by := read_grouping(sentence, so_far, directory):
        said["by"] = by
    said |= read_comparison(sentence, so_far, said)
    if orders and "by" not in said and not so_far.periods[1:]:
        said["by"] = what_is_ranked(sentence, so_far)
    said |= _top(sentence)
    is_which_day = by == "day" and not orders and sentence.all("once", "latest")
    if is_which_day or said.get("by", None if "order" in said else "case") == "case":
        said |= _listing(sentence, so_far, said)
    sentence.take("list")
    return said | _average(sentence, so_far, said.get("by")) | _number(sentence, said)


def _top(sentence: Sentence) -> Said:
    """A number says how many rows only beside a word of order, or before what is ranked."""
    for token in sentence.left("number") if sentence.all(*_LEADERS) else ():
        before, after = sentence.beside(token, -1), sentence.beside(token, 1)
        is_a_name = before.kind in ("by", "machine", "alarm", "part") and sentence.touches(before, token)
        fits = before.kind in _LEADERS or after.kind in (*_LEADERS, "by", "machine", "asset", *CASE_NOUNS)
        if token.value and fits and not is_a_name:
            sentence.use(token)
            return {"top": token.value}
    return {}


def _listing(sentence: Sentence, query: Query, said: Said) -> Said:
    is_when, once = sentence.take("when"), sentence.all("once")
    if sentence.take("once", "latest"):
        sentence.take("recent")
        is_one = once or is_when or not any(sentence.words(noun).endswith("s") for noun in sentence.all(*CASE_NOUNS))
        top = said.get("top", 1 if is_one else None)
        return {"by": "case", "order": once[0].value if once else "latest", "top": top}
    is_open = sentence.all("which") and not sentence.all("compare", "against", "greater", "lesser", "down")
    is_list = (is_open or sentence.all("list", "recent", "export")) and not sentence.all(*_FIGURES)
    if _asks_for_columns(sentence) and "by" not in said and "order" not in said:
        return {"by": "case"}
    if is_list and query.repeats and "by" not in said and not sentence.all("list", "export"):
        return {"by": "cause", "order": "most"}
    if is_list or is_when or "top" in said:
        if "order" not in said:
            sentence.take("recent")
        return {"by": "case"}
    return {}


def _asks_for_columns(sentence: Sentence) -> bool:
    """In "export the work orders with cost" the measure is a column of the list; in "work order cost" it is not."""
    nouns, measures = sentence.all(*CASE_NOUNS), sentence.all("measure")
    if not (nouns and measures and sentence.all("list", "export")) or sentence.all(*_AGGREGATES):
        return False
    between = sentence.text[nouns[-1].end : measures[0].start]
    is_of_each_case = all(measure.value in ADDITIVE for measure in measures)
    return is_of_each_case and nouns[-1].end <= measures[0].start and bool(between.strip(" 的"))


def _average(sentence: Sentence, query: Query, by: str | None) -> Said:
    """Over the rows ("per month"), or else over the cases. A mean count per case would be no question."""
    is_mean, is_grouped = sentence.all("average", "mean_by"), by not in (None, "case")
    is_over_rows = is_grouped and (by in CALENDAR or sentence.all("per") or query.measure == "count")
    if is_mean and is_over_rows and not sentence.all("per_case"):
        sentence.take("average")
        return {"summary": "mean"} if query.measure in ADDITIVE else {}
    if query.measure != "count" and sentence.take("average", "per_case"):
        return {"measures": tuple(_MEANS.get(measure, measure) for measure in query.measures)}
    return {}


def _number(sentence: Sentence, said: Said) -> Said:
    """As in "how many machines broke down"."""
    by = said.get("by")
    if by in (None, "case") or "order" in said:
        return {}
    counted = [sentence.beside(word, 1, () if by == "asset" else CASE_NOUNS) for word in sentence.all("how_many")]
    if not any(noun.kind in ("by", "machine", "asset") and is_asked(sentence, noun) for noun in counted):
        return {}
    return {"summary": "whole" if counted[1:] else "number"}  # 几台车床坏了几次
