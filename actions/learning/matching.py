"""Whether a message tells of work in its own words, and whether that work is a repair that was suggested."""

from actions.knowledge import Knowledge
from actions.learning.telling.told import Told
from actions.reply import Card

_VAGUE = (("repair",), ("replace",))


def is_own_account(told: Told, knowledge: Knowledge) -> bool:
    """ "That fixed it" and 换完就好了 only point at a suggestion."""
    if "repair" not in told:
        return False
    jobs = knowledge.annotate(told["repair"]).jobs
    if not jobs or any(job.part or job.verb.concepts not in _VAGUE for job in jobs):
        return True
    is_replaced = any(job.verb.concepts == ("replace",) for job in jobs)
    return is_replaced and bool(
        told.keys() & {"cause", "symptom", "asset"} or _says_more(told["repair"], jobs[-1].verb.end)
    )


def card_with_repair(repair: str, shown: list[Card], knowledge: Knowledge) -> tuple[Card, int] | None:
    """The one card that has this very work, and which of its repairs that is."""
    work = _work(repair, knowledge)
    found = [
        (card, place)
        for card in shown
        for place, line in enumerate(card["repairs"])
        if work and work <= _work(line["text"], knowledge)
    ]
    return found[0] if len({card["rank"] for card, _ in found}) == 1 else None


def _says_more(repair: str, verb_end: int) -> bool:
    """Of a part that the lexicon lacks."""
    return len(repair[verb_end:].strip().removeprefix("it").strip("了过完好掉个新的一下")) > 1


def _work(text: str, knowledge: Knowledge) -> set[tuple[tuple[str, ...], str]]:
    jobs = knowledge.annotate(text).jobs
    return {(job.verb.concepts, job.part.concepts[-1]) for job in jobs if job.part and job.verb.label == "repair"}
