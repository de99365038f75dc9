"""What a question's rows are: assets, months, causes, or the names that it compares."""

import re

from actions.history.reading.conditions import CASE_NOUNS, FIELDS, Said, asks_for_spares
from actions.history.reading.figures import names_both_kinds
from actions.history.reading.sentence import Sentence
from actions.history.reading.tokens import Token, Unclear
from graph.directory import Directory
from graph.history.query import CALENDAR, Query

ORDERS = ("order", "common", "long", "dear")
_ASKING = ("which", "each", "per")
_ALL = re.compile(r"(?i)(?:\ball (?:the |our )?|所有的?|全部的?)$")
_LONGEST_BY_DAY = 45 * 24  # hours
# Where both are named, the first is only a manner of speaking: "which kind of cause".
_YIELDS_TO = (("category", "work_type"), ("category", "cause"), ("category", "symptom"), ("category", "code"),
              ("category", "model"), ("category", "part"), ("category", "spares"),
              ("symptom", "cause"), ("part", "spares"))  # fmt: skip


def read_grouping(sentence: Sentence, query: Query, directory: Directory) -> str | None:
    named, is_chart = _named(sentence, query), sentence.take("trend", "chart")
    if asks_for_spares(sentence, directory):
        return "spares"
    if named == "spares":
        return "part"
    if named == "category" and not directory.categories:
        return "work_type" if sentence.all("orders") else "symptom"
    if named == "cause" and sentence.tokens[0].kind != "when":  # "the usual cause when it stops"
        sentence.use(*(word for word in sentence.left("when") if sentence.words(word) == "when"))
    if named:
        return named
    if sentence.all(*ORDERS) and not sentence.all("long", "dear", "single") and sentence.take("when"):
        return "month"
    if is_chart and not (sentence.all(*ORDERS) or query.against or query.periods[1:]):
        return "day" if query.periods and query.periods[0].hours <= _LONGEST_BY_DAY else "month"
    return "asset" if any(is_asked(sentence, kind) for kind in _kinds(sentence)) else None


def _named(sentence: Sentence, query: Query) -> str | None:
    nouns, is_ranked = sentence.take("by", "alarm", "machine"), sentence.all(*ORDERS)
    asked = [noun for noun in nouns if is_asked(sentence, noun)] + sentence.take("every", "mean_by")
    others = [noun for noun in nouns if noun not in asked]
    stray = [noun for noun in others if noun.value in CALENDAR]
    if stray and not (is_ranked or sentence.all("trend", "average")):
        raise Unclear("words", *stray)
    # Unasked, "machine" is only the word for what has faults, unless there is nothing else to rank.
    given = asked + [noun for noun in others if _dimension(noun) != "asset"]
    if not is_ranked and sentence.all("how_many") and sentence.all("part", "failure"):  # "was a worn seal the cause"
        given = [noun for noun in given if noun in asked or noun.value != "cause"]
    is_common_fault = any(sentence.beside(word, 1, ("by",)).kind in CASE_NOUNS for word in sentence.all("common"))
    if not given and is_ranked and not is_common_fault and len(query.only.get("asset", ())) != 1:
        given = others
    if (ranked := _find_ranked_nouns(sentence)) and (splits := _find_splits(sentence, asked, ranked)):
        raise Unclear("two_groupings", *sorted((*ranked, *splits), key=lambda token: token.start))
    found = set(map(_dimension, given))
    if "culprit" in found:  # a cause, unless the question says what else
        found = found - {"culprit"} or {"cause"}
    found -= {general for general, exact in _YIELDS_TO if exact in found}
    if len(found) > 1 or (found.difference(CALENDAR) and sentence.all("trend") and not query.periods[1:]):
        raise Unclear("two_groupings", *sentence.all("trend"), *given)
    return found.pop() if found else None


def _find_ranked_nouns(sentence: Sentence) -> list[Token]:
    """Return what a word of order ranks, as in "top 3 machines", "the worst lathe" and "the commonest fault"."""
    ranked = []
    for noun in (*sentence.all("by", "machine", *CASE_NOUNS), *_kinds(sentence)):
        order, after = sentence.beside(noun, -1, ("number",)), sentence.beside(noun, 1)
        is_modifier = after.kind in ("times", "measure", "duration", "down", *CASE_NOUNS) and sentence.touches(
            noun, after
        )
        # "The most faults" is a measure.
        is_measure = noun.kind in CASE_NOUNS and sentence.beside(noun, -1).kind == "order"
        if order.kind in ORDERS and not (is_modifier or is_measure):
            ranked.append(noun)
    return ranked


def _find_splits(sentence: Sentence, asked: list[Token], ranked: list[Token]) -> list[Token]:
    """Return those of `asked` that each need a ranking of their own, as in "in each workshop"."""
    dimensions = set(map(_dimension, ranked))
    return [
        noun
        for noun in asked
        if sentence.beside(noun, -1).kind in ("each", "per") and _dimension(noun) not in dimensions
        if sentence.words(sentence.beside(noun, -1)).lower() not in ("by", "按", "按照") or "asset" in dimensions
    ]


def _dimension(noun: Token) -> str:
    return str({"alarm": "code", "machine": "asset", "asset": "asset"}.get(noun.kind, noun.value))


def _kinds(sentence: Sentence) -> list[Token]:
    """Such as "the lathes"."""
    return [token for token in sentence.all("asset") if len(token.value) > 1]


def is_asked(sentence: Sentence, noun: Token) -> bool:
    """As in "which lathe", "by month" and "how many machines"."""
    is_asset = _dimension(noun) == "asset"
    before = sentence.beside(noun, -1, ("number",) if is_asset else ("number", *CASE_NOUNS))
    after, word = sentence.beside(noun, 1), sentence.words(before).lower()
    if is_asset and word.startswith(("what", "by")) and not sentence.touches(before, noun):
        return False  # "what is the machine downtime", "caused by the pumps"
    if before.kind == "how_many" and after.kind in (*CASE_NOUNS, "times", "down") and sentence.touches(noun, after):
        return sentence.words(noun).endswith(("s", "台")) or "台" in sentence.text  # not "how many machine faults"
    return before.kind in _ASKING or (before.kind == "how_many" and word not in ("any", "有没有", "是否"))


def read_comparison(sentence: Sentence, query: Query, said: Said) -> Said:
    """Several names of one kind get a row each, as several periods do."""
    several = _several(sentence, query)
    if not (several or query.periods[1:] or query.against or "by" in said):
        if _kinds(sentence) and sentence.take("compare"):
            return {"by": "asset"}
        is_split = _kinds(sentence) and sentence.all("each") and "order" not in said
        return {"by": "asset", "summary": "whole"} if is_split else {}
    found: Said = {"by": several} if several and "by" not in said else {}
    comparing, leaning = sentence.take("compare", "difference"), sentence.take("greater", "lesser")
    names_periods = "by" not in said and query.periods[1:] and sentence.all("period", "step_back")[1:]
    is_listed = found or names_periods or any(_ALL.search(sentence.text, 0, noun.start) for noun in sentence.all("by"))
    if sentence.all("difference"):
        found["summary"] = "difference"
    elif leaning and sentence.all("which") and "order" not in said:
        found["order"] = "most" if leaning[0].kind == "greater" else "least"
    elif is_listed and not (comparing or leaning or "order" in said or sentence.all("each", "trend")):
        found["summary"] = "whole"
    return found


def _several(sentence: Sentence, query: Query) -> str | None:
    for field, names in (*query.only.items(), ("code", query.codes)):
        if names[1:] and (sentence.all(field)[1:] or (sentence.all(field) and sentence.all("compare"))):
            return field
    return "work_type" if names_both_kinds(sentence) and not sentence.all("including", "without") else None


def what_is_ranked(sentence: Sentence, query: Query) -> str:
    """Where no word says so: "the longest repair" is a case, and "the top faults" are symptoms."""
    nouns, is_one_asset = sentence.all(*CASE_NOUNS), len(query.only.get("asset", ())) == 1
    heads = [
        noun
        for noun in nouns
        if sentence.beside(noun, -1, ("number", "times", "repeats", *FIELDS)).kind in ("which", *ORDERS)
        and sentence.beside(noun, 1).kind not in ("times", "measure", "duration")
    ]
    if sentence.take("single") or (query.measure in ("cost", "downtime") and (heads or is_one_asset)):
        return "case"
    if sentence.text.lower().startswith("where") and not {"asset", "workshop"} & query.only.keys():
        return "workshop"
    if heads or is_one_asset or sentence.all("common"):
        return "repair" if [noun.kind for noun in heads] == ["repair"] else "symptom"
    return "asset"
