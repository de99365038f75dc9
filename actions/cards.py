"""One cause with its evidence, as a card and as text."""

from actions.quoting import quote
from actions.reply import Card, RepairLine
from actions.wording import Wording
from graph.answer import Answer, Held

MOST_REPAIRS = 2
MOST_PARTS = 3
MOST_CASES = 3


def card_of(rank: int, answer: Answer, words: Wording) -> Card:
    repairs = answer.repairs[:MOST_REPAIRS]
    return {
        "rank": rank,
        "key": answer.key,
        "cause": answer.cause,
        "probability": answer.probability,
        "count": answer.count,
        "repairs": [
            {"text": each.text, "count": each.count, "case": each.cases[0].number, "held": _record(each.held, words)}
            for each in repairs
        ],
        "parts": list(dict.fromkeys(part for repair in repairs for part in repair.parts))[:MOST_PARTS],
        "cases": [{"label": stored.case.label, "number": stored.number} for stored in answer.cases[:MOST_CASES]],
        "notes": [],
        "flag": "",
    }


def paragraph(card: Card, words: Wording) -> str:
    comma = words.say("comma")
    probability = "" if card["probability"] is None else _percent(card["probability"])
    figures = comma.join(filter(None, (probability, words.cases(card["count"]), card["flag"])))
    cause = quote(card["cause"], 80) if card["cause"] else words.say("no_cause")
    lines = [words.say("heading", rank=card["rank"], cause=cause, figures=figures), *card["notes"]]
    lines += [words.say("repair_line", text=_counted(repair, words)) for repair in card["repairs"]]
    if card["parts"]:
        lines.append(words.say("parts_line", text=quote(comma.join(card["parts"]), 70)))
    if card["cases"]:
        lines.append(words.say("cases_line", text=comma.join(quote(case["label"], 120) for case in card["cases"])))
    return "\n".join(lines)


def _record(held: Held | None, words: Wording) -> str:
    if not held:
        return ""
    outcome = "never" if not held.held else "always" if held.held == held.judged else "partly"
    phrase = f"held_{outcome}_once" if held.judged == 1 else f"held_{outcome}"
    lasted = words.say(phrase, held=held.held, judged=held.judged) if held.judged else ""
    in_vain = words.say("held_in_vain", count=held.in_vain) if held.in_vain else ""
    return words.say("comma").join(filter(None, (lasted, in_vain)))


def _counted(repair: RepairLine, words: Wording) -> str:
    text, times = quote(repair["text"], 90), f"×{repair['count']}" if (repair["count"] or 0) > 1 else ""
    remarks = words.say("comma").join(filter(None, (times, repair["held"])))
    return words.say("remarked", text=text, remarks=remarks) if remarks else text


def _percent(probability: float) -> str:
    """Never 0% or 100%: a log proves neither."""
    return "<1%" if probability < 0.005 else f"{min(probability, 0.99):.0%}"
