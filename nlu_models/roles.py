"""The role of each piece of a narrative, from its words, its heading or column, and what came before it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from nlu_models.annotation import Certainty, Role
from nlu_models.statements import Statement

# A cell this short holds what its column says; a longer one is prose, with much else in it.
_TERSE_PIECES = 2
_TERSE_CHARACTERS = 40
# How many pieces after a repair may still tell how it turned out.
_OUTCOME_REACH = 3


@dataclass
class _Story:
    """How far the narrative has come."""

    default: Role | None = None  # the heading's role, or else the column's
    is_terse: bool = False
    seen: set[Role] = field(default_factory=set)
    last: Role | None = None
    # These hold to the end of the sentence.
    is_finding: bool = False
    is_guess: bool = False
    is_concluded: bool = False
    awaits_finding: bool = False  # the last piece was no more than 经检查发现


def assign_roles(statements: Sequence[Statement], column: Role | None) -> list[tuple[Role, Certainty]]:
    roles: list[tuple[Role, Certainty]] = []
    guesses = []
    story = _Story()
    is_short = len(statements) <= _TERSE_PIECES or statements[-1].piece.end <= _TERSE_CHARACTERS
    for index, said in enumerate(statements):
        heading = said.piece.heading
        story.default = heading or column
        story.is_terse = is_short or (heading is not None and heading not in story.seen)
        goes_on = said.piece.opened_by != "stop"
        story.is_finding = said.finding or (goes_on and story.is_finding)
        story.is_guess = said.guess or (goes_on and story.is_guess and not (said.finding or said.conclusion))
        story.awaits_finding &= goes_on
        story.is_concluded = said.conclusion or (goes_on and story.is_concluded)
        following = statements[index + 1 : index + 1 + _OUTCOME_REACH]
        role = "repair" if _is_unnamed_work(said, following, story) else _role(said, story)
        if role == "cause" and story.is_guess:
            guesses.append(index)
            role = "check"
        elif role == "cause" and _explains_consequence(statements, index, story):
            role = "symptom"
        is_guessed = index in guesses[-1:]
        roles.append((role, Certainty.DOUBTED if is_guessed else _certainty(role, said, following, story)))
        story.seen.add(role)
        story.last = role
        story.awaits_finding = said.announces_finding
    # A suspicion is the best that there is when nothing was confirmed.
    if "cause" not in story.seen:
        for index in guesses:
            roles[index] = "cause", Certainty.DOUBTED
    return roles


def _certainty(role: Role, said: Statement, following: Sequence[Statement], story: _Story) -> Certainty:
    if role == "cause" and (story.is_finding or story.is_concluded):
        return Certainty.CONFIRMED
    if role != "repair":
        return Certainty.STATED
    if any(later.persists for later in (said, *following[:1])):
        return Certainty.DOUBTED
    for later in (said, *following):
        if later.outcome or (later.all_clear and not later.check and later in following[:1]):
            return Certainty.CONFIRMED
        if later is not said and later.fault and not later.repair:
            break
    return Certainty.DOUBTED if said.advice or story.is_guess else Certainty.STATED


def _is_unnamed_work(said: Statement, following: Sequence[Statement], story: _Story) -> bool:
    """Work whose verb the lexicon lacks, known by its place: after the trouble, and signed off or ending it."""
    is_after_trouble = story.default in ("cause", "repair") or bool(story.seen & {"symptom", "cause"})
    if not is_after_trouble or story.default == "symptom" or not said.names_part:
        return False
    if said.fault or said.annotation.jobs or said.check or said.has_cue or said.piece.opened_by == "comes_from":
        return False
    ends_trouble = story.last not in ("repair", "outcome") and any(later.outcome for later in following[:1])
    return said.signed_off or (ends_trouble and story.default != "check" and not said.describes_part)


def _explains_consequence(statements: Sequence[Statement], index: int, story: _Story) -> bool:
    """In "diverted due to smoke", the smoke is still the symptom."""
    if story.default not in (None, "symptom") or story.is_finding:
        return False
    piece = statements[index].piece
    if piece.opened_by == "comes_from" and story.last == "consequence":
        return True
    return piece.closed_by == "leads_to" and any(said.consequence for said in statements[index + 1 : index + 2])


def _role(said: Statement, story: _Story) -> Role:
    is_mended = "repair" in story.seen
    if said.no_fault_found:
        return "outcome" if is_mended else "cause"
    if said.repair and not _is_background(said, story):
        return "repair"
    if said.outcome and story.default != "symptom" and (is_mended or said.all_clear):
        return "outcome" if is_mended or story.default == "repair" or not said.check else "check"
    if said.persists and is_mended and not said.finding:
        return "check"
    if said.consequence and not said.part_fault:
        return "consequence"
    is_about_repair = story.default == "repair" and story.is_terse and not (said.part_fault or said.finding)
    is_telling = said.telling_fault or (said.fault and story.is_concluded and not said.aside)
    if (is_telling and not is_about_repair) or (
        said.fault and story.default in (None, "symptom") and story.last != "check"
    ):
        return _role_of_fault(said, story)
    if said.piece.opened_by == "comes_from" and said.names_part and not said.all_clear:
        return "cause"
    return _role_of_rest(said, story)


def _is_background(said: Statement, story: _Story) -> bool:
    """A repair that only tells when or why the fault came: 更换轴承后异响, "noisy since replacing the belt"."""
    if story.default == "repair":
        return False
    if said.fault and (said.piece.opened_by == "comes_from" or said.piece.closed_by == "leads_to"):
        return True
    is_complaint = story.default == "symptom" or (story.default is None and story.last is None)
    if not is_complaint or not said.fault:
        return story.default == "symptom" and said.circumstance
    verb, failure = said.annotation.jobs[0].verb, said.annotation.faults[0].failure
    return said.circumstance or (story.default == "symptom" and failure.start < verb.start)


def _role_of_fault(said: Statement, story: _Story) -> Role:
    piece = said.piece
    # 引起故障的原因可能是… opens as an effect does.
    is_effect = (piece.opened_by == "leads_to" and not said.guess) or piece.closed_by == "comes_from"
    if piece.opened_by == "comes_from" or (piece.closed_by == "leads_to" and not is_effect):
        return "cause"
    if story.default == "symptom" or (is_effect and not (story.default == "cause" and story.is_terse)):
        return "symptom"
    if story.is_concluded and story.last is not None and not story.is_guess:
        return "cause"
    if story.default in ("cause", "repair"):
        return "cause" if story.is_terse or story.is_finding or said.part_fault or story.last == "cause" else "check"
    if story.default == "check":
        return "cause" if story.is_finding or story.is_guess else "check"
    # What is found before anything else has been said is the complaint itself.
    is_examined = said.check or story.last == "check"
    is_explanation = said.part_fault and piece.opened_by == "dash"  # "won't start - flat battery"
    is_found = story.is_guess or is_explanation or sum((said.part_fault, story.is_finding, is_examined)) >= 2
    return "cause" if "symptom" in story.seen and is_found else "symptom"


def _role_of_rest(said: Statement, story: _Story) -> Role:
    if story.default == "symptom":
        return "symptom"
    if said.all_clear and (story.last in ("repair", "outcome") or (story.default is None and "repair" in story.seen)):
        return "outcome"
    # What was found need not be a failure that the lexicon has: "found the cam on upside down".
    is_announced = (said.finding and not said.announces_finding) or story.awaits_finding
    if is_announced and said.names_part and not (said.all_clear or said.aside) and (story.default or story.seen):
        return "cause"
    if said.check:
        return "check"
    if story.default is None:
        return "check" if story.seen - {"symptom", "consequence"} else "symptom"
    if story.default == "repair" and said.describes_part:
        return "check"
    is_more_of_it = story.default not in story.seen or bool(said.annotation.spans)
    return story.default if story.is_terse and is_more_of_it and not said.all_clear else "check"
