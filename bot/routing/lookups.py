"""Tells a code from a case from an asset. Their ids look alike, so only the site knows which is which."""

from actions.mentions import code_in, identifiers, named_cases
from actions.references import bare_place
from bot.routing.hearing import Heard
from bot.routing.reading import IDENTIFIER
from nlu_models.codes import canonical_code


def bare_name(heard: Heard) -> str | None:
    """The intent of "WO-17", "E305" or "ALM 401"."""
    tokens, name = heard.reading.tokens, heard.text.strip(" ?？")
    if tokens[-1] != IDENTIFIER or len(tokens) > 2:
        return None
    if len(tokens) == 1 and named_cases(heard.text, heard.knowledge):
        return "case"
    is_tagged = any(span.label == "code" and span.text == name for span in heard.annotation.spans)
    if len(tokens) > 1:
        return "code" if is_tagged else None
    # A code that the log writes only after "alarm" is no code to the tagger when it stands alone.
    report = heard.knowledge.code(canonical_code(name))
    if report.count or report.meanings:
        return "code"
    if not any(mention.assets for mention in heard.mentions) and heard.knowledge.is_like_a_case_id(name):
        return "case"
    return "code" if is_tagged else "answer" if bare_place(name) else "diagnose"


def code_or_case(heard: Heard, by_wording: str, is_usual: bool) -> str | None:
    """`is_usual`: every word is among the examples of the intent that the wording suggests."""
    if not is_usual and heard.describes_fault:
        return None
    if (by_wording == "code" or not is_usual) and code_in(heard.annotation):
        return "code"
    # A log that numbers its rows has a case for every small number, so "what is error 52" must stay a code.
    if named_cases(" ".join(word for word in identifiers(heard.text) if not word.isdigit()), heard.knowledge):
        return "case"
    if heard.has("period", "count", "rank") and not is_usual:
        return None
    says_so = heard.has("code", "alarm", "meaning") if by_wording == "code" else heard.has("order")
    if not (says_so and by_wording == "code") and any(mention.assets for mention in heard.mentions):
        return None
    return by_wording if is_usual or (says_so and IDENTIFIER in heard.reading.tokens) else None


def only_asks_about_code(heard: Heard) -> bool:
    if IDENTIFIER not in heard.reading.tokens or heard.has("failure", "signal", "order"):
        return False
    names_a_thing = heard.has("part") or heard.reading.tokens.count(IDENTIFIER) > 1
    return (heard.has("meaning") or not names_a_thing) and code_in(heard.annotation) is not None
