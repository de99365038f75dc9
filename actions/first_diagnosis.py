"""A fault that is described afresh: which asset it is on, and what its words were meant to be."""

from dataclasses import dataclass, replace

from actions.findings import Findings, findings_in
from actions.quoting import quote
from actions.spelling import respelt
from actions.telling import asset_in_question
from actions.turn import Turn
from graph.answer import Diagnosis
from graph.narrowing import Told

UNSURE_BELOW = 0.3
# How much likelier the best cause must become before another spelling is believed.
GAIN_FROM_RESPELLING = 1.25


@dataclass(frozen=True, slots=True)
class FirstDiagnosis:
    diagnosis: Diagnosis
    told: Told
    notes: tuple[str, ...] = ()  # what the asker should know of how it was read


def first_diagnosis(turn: Turn) -> FirstDiagnosis:
    typed = _as_typed(turn)
    if is_sure(typed.diagnosis):
        return typed
    text, slips = respelt(turn.text)
    if not slips:
        return typed
    other = replace(turn, text=text, remember={})
    meant = _as_typed(other)
    if _chance(meant.diagnosis) <= GAIN_FROM_RESPELLING * _chance(typed.diagnosis):
        return typed
    turn.remember["asset"] = meant.told.asset or None
    changes = (turn.words.say("slip", typed=wrong, meant=right) for wrong, right in slips.items())
    note = turn.words.say("respelt", slips=turn.words.say("comma").join(changes))
    return replace(meant, notes=(note, *meant.notes))


def is_sure(diagnosis: Diagnosis) -> bool:
    return _chance(diagnosis) >= UNSURE_BELOW


def _as_typed(turn: Turn) -> FirstDiagnosis:
    knowledge = turn.knowledge
    found = findings_in(turn.text, knowledge)
    if found.sound and not knowledge.annotate(found.rest).spans:
        found = Findings((), turn.text)
    told, mentions = Told(asset=asset_in_question(turn), sound=found.sound), knowledge.assets_in(turn.text)
    diagnosis = knowledge.diagnose(found.rest, told)
    if told.asset and not mentions and not _fits(turn, diagnosis, told.asset):
        # The asset was only carried over, and the asker may have walked on to another machine.
        anywhere = knowledge.diagnose(found.rest, replace(told, asset=""))
        if is_sure(anywhere) and not _fits(turn, anywhere, told.asset):
            turn.remember["asset"] = None
            note = turn.words.say("asset_left", asset=quote(told.asset, 60))
            return FirstDiagnosis(anywhere, replace(told, asset=""), (note,))
    ids = [turn.text[mention.start : mention.end] for mention in mentions if not mention.assets]
    notes = [turn.words.say("asset_not_in_log", name=quote(id, 40)) for id in ids if any(map(str.isdigit, id))]
    return FirstDiagnosis(diagnosis, told, tuple(notes[:1]))


def _fits(turn: Turn, diagnosis: Diagnosis, asset: str) -> bool:
    return is_sure(diagnosis) and turn.knowledge.has_happened_on(diagnosis.answers[0].key, asset)


def _chance(diagnosis: Diagnosis) -> float:
    return next((answer.probability or 0 for answer in diagnosis.answers), 0)
