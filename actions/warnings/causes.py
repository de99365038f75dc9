"""What the log says of a signal going up or down."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from actions.facts import answer_facts
from actions.listing import PAGE, cards_of, listing
from actions.quoting import quote
from actions.reply import Reply
from actions.telling import remember_told
from actions.turn import Turn
from actions.warnings.phrases import channel_title, side_of
from actions.warnings.signals import GOING, concepts_of, translated, words_of
from actions.wording import Language, wording
from graph.answer import Answer
from graph.case import Case
from graph.directory import Asset
from graph.narrowing import Told
from nlu_models.annotation import Fault
from nlu_models.normalise import language

if TYPE_CHECKING:
    from forecast.warnings.state import Finding

_LEAST_ELSEWHERE = 0.1  # the probability of a cause that only other models have had
_WAYS = {"up": ("high", "too fast"), "down": ("low", "insufficient", "sluggish", "no reach", "weak")}


def with_causes(turn: Turn, lead: str, asset: Asset, finding: Finding) -> Reply:
    say, signal = turn.words.say, turn.desk.watch.signals(asset.id).get(finding.channel, "")
    concepts = concepts_of(turn.knowledge.annotate(signal))
    title = channel_title(turn, asset.id, finding.channel)
    if not concepts:
        return Reply(f"{lead}\n\n{say('causes_no_signal', signal=title)}", turn.words.language)
    # The asset's own cases are found best in the language of its own log.
    question = _question(signal, concepts, finding, language(f"{asset.name} {asset.workshop}") or turn.words.language)
    told, fault = Told(asset=asset.id), say(f"going_{side_of(finding)}", signal=title)
    found = turn.knowledge.diagnose(question, told).answers
    # A diagnosis gives what is most alike, which may be the same signal going the other way.
    shown = _citing(found, lambda case: _shows(turn, case, asset, words_of(concepts), finding.direction))
    own = _citing(shown, lambda case: _is_alike(case, asset))
    if not (answers := (own or [one for one in shown if (one.probability or 0) >= _LEAST_ELSEWHERE])[:PAGE]):
        return Reply(f"{lead}\n\n{say('causes_none', fault=fault)}", turn.words.language)
    heading = say("causes_own" if own else "causes_other", fault=fault, model=quote(asset.model or asset.id, 40))
    turn.remember.update(asset=asset.id, fault=question)
    remember_told(turn, told)
    reply = listing(turn, f"{lead}\n\n{heading}", cards_of(answers, turn.words), {"answers": answer_facts(answers)})
    first = answers[0]
    checks = [stored.case.check for stored in first.cases if stored.case.check][:1]
    lines = [say("causes_first", cause=quote(first.cause, 80))] if first.cause else []
    closing = "\n".join([*lines, *(say("causes_checked", check=quote(check, 160)) for check in checks)])
    return replace(reply, text=f"{reply.text}\n\n{closing}".rstrip(), closing=closing)


def _question(signal: str, concepts: tuple[str, ...], finding: Finding, spoken: Language) -> str:
    """Logs say both "spindle temperature high" and "spindle overheats"."""
    name = signal if language(signal) == spoken else translated(concepts, spoken)
    plain = wording(spoken).say(f"going_{side_of(finding)}", signal=name)
    failures = [failure for failure, going in GOING.items() if going == (concepts[-1], finding.direction)]
    return wording(spoken).say("comma").join([plain, *(translated((*concepts[:-1], one), spoken) for one in failures)])


def _citing(answers: Sequence[Answer], fits: Callable[[Case], bool]) -> list[Answer]:
    narrowed = (replace(answer, cases=tuple(one for one in answer.cases if fits(one.case))) for answer in answers)
    return [answer for answer in narrowed if answer.cases]


def _shows(turn: Turn, case: Case, asset: Asset, signal: list[str], direction: str) -> bool:
    """On another model, "temperature" alone could be of anything."""
    if not _is_alike(case, asset) and len(signal) == 1:
        return False
    faults = turn.knowledge.annotate(case.symptom or case.narrative).faults
    for said in (_went(fault, direction) for fault in faults if not fault.negated):
        if said >= set(signal) or (
            _is_alike(case, asset) and signal[-1] in said and _may_be(said, signal, asset, turn)
        ):
            return True
    return False


def _may_be(said: set[str], signal: list[str], asset: Asset, turn: Turn) -> bool:
    """It names no other part: "compressor too hot" may be its discharge, but "motor too hot" is not."""
    machine = (word for span in turn.knowledge.annotate(asset.name).spans for word in words_of(span.concepts))
    return len(signal) == 1 or said <= {*signal, *machine}


def _went(fault: Fault, direction: str) -> set[str]:
    """The words of what went that way."""
    subject, failure = set(words_of(fault.part.concepts) if fault.part else ()), fault.failure.concepts[-1]
    if failure in GOING:
        return subject | {GOING[failure][0]} if GOING[failure][1] == direction else set()
    return subject if failure in _WAYS[direction] else set()


def _is_alike(case: Case, asset: Asset) -> bool:
    return asset.id in (case.asset, case.asset_name) or bool(asset.model and case.model == asset.model)
