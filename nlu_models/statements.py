"""What one piece of a narrative says, as far as its role goes."""

import re
from dataclasses import dataclass

from nlu_models.annotation import FAULTY, NO_FAULT, Annotation, Span
from nlu_models.cues import any_cue
from nlu_models.normalise import fold, unwrap
from nlu_models.pieces import Piece

_OUTCOME = re.compile(any_cue("outcome"))
_NORMAL = re.compile(rf"(?<![不未])(?<!not )(?<!无法)(?<!不能)(?<!未能){any_cue('normal')}")
_CONSEQUENCE = re.compile(any_cue("consequence"))
_FINDING = re.compile(any_cue("finding"))
_CONCLUSION = re.compile(rf"(?<!为了)(?<!一步){any_cue('conclusion')}")
_GUESS = re.compile(any_cue("guess"))
_CIRCUMSTANCE = re.compile(any_cue("circumstance"))
_TRIAL = re.compile(any_cue("trial"))
_ASIDE = re.compile(rf"{any_cue('aside')}|^除.*外$|^当.*时$")
_ENDS_IN_FINDING = re.compile(rf"{any_cue('finding')}[\s:]*$")
_DOING = re.compile(rf"(?:{any_cue('repair opening')}\s*)*{any_cue('doing')}(?! to )")
_SIGN_OFF = re.compile(rf"{any_cue('sign off')}|{any_cue('according to')}.{{0,12}}{any_cue('procedure')}")
_TOLD_BEFORE = re.compile(any_cue("told before"))
_HISTORY = re.compile(rf"{any_cue('history')}|时(?:发现)?$")
_BEFORE_SUBJECT = re.compile(rf"(?:{any_cue('determiner')}|[^a-z])*")
_ADVICE = re.compile(any_cue("advice"))
_PERSISTS = re.compile(any_cue("persists"))
_VAGUE = ((FAULTY,), ("alarm",), ("abnormal",), ("error",))
# Done to get at a fault or to pin it down, as often as to mend it.
_PREPARATIONS = (("remove",), ("dismantle",), ("swap over",), ("bypass",), ("isolate",))


@dataclass(slots=True)
class Statement:
    piece: Piece
    annotation: Annotation
    fault: bool  # something is wrong
    telling_fault: bool  # and it says what or where
    part_fault: bool
    no_fault_found: bool
    all_clear: bool  # "is normal", "no leak"
    repair: bool
    check: bool
    outcome: bool
    consequence: bool
    finding: bool
    announces_finding: bool  # 经检查发现, with what was found still to come
    conclusion: bool
    guess: bool
    circumstance: bool  # "after", 时
    aside: bool  # only reasons about faults
    names_part: bool
    describes_part: bool  # English that opens with a part and goes on to say something of it
    signed_off: bool  # "iaw the manual", 按规程
    advice: bool  # "should", 可以
    persists: bool  # "no help", 故障依旧

    @property
    def has_cue(self) -> bool:
        return self.outcome or self.consequence or self.finding or self.conclusion or self.all_clear


def read_statement(piece: Piece, annotation: Annotation) -> Statement:
    folded = unwrap(fold(annotation.text))
    faults = [fault for fault in annotation.faults if not fault.negated and fault.failure.concepts != (NO_FAULT,)]
    repairs = [job.verb.concepts for job in annotation.jobs if job.verb.label == "repair"]
    check = len(repairs) < len(annotation.jobs)
    parts = [span for span in annotation.spans if span.label == "part"]
    is_finding = bool(_FINDING.search(folded))
    is_preparation = bool(repairs) and all(verb in _PREPARATIONS for verb in repairs)
    is_trial = is_preparation and (check or is_finding or bool(_TRIAL.search(folded)))
    is_retold = bool(_TOLD_BEFORE.search(folded)) and not parts
    is_history = bool(_HISTORY.search(folded)) or (bool(repairs) and _reports_earlier_work(folded, annotation))
    # "Performed high power run" and "ran the machine" neither find nor mend anything.
    is_exercise = not (repairs or is_finding) and bool(_DOING.match(folded))
    is_exercise = is_exercise and all(fault.failure.start for fault in faults)  # not "ran rough"
    if is_exercise and not any(fault.failure.text.lower().endswith(("ed", "ing")) for fault in faults):
        faults = []
    is_aside = bool(_ASIDE.search(folded))
    no_fault_found = any(fault.failure.concepts == (NO_FAULT,) for fault in annotation.faults)
    is_normal = bool(_NORMAL.search(folded))
    return Statement(
        piece,
        annotation,
        fault=bool(faults),
        telling_fault=not is_aside and any(fault.part or fault.failure.concepts not in _VAGUE for fault in faults),
        part_fault=any(fault.part for fault in faults),
        no_fault_found=no_fault_found,
        all_clear=not faults and (any(fault.negated for fault in annotation.faults) or no_fault_found or is_normal),
        repair=bool(repairs) and not (is_trial or is_retold or is_history),
        check=check or is_trial or is_exercise,
        outcome=not faults and bool(_OUTCOME.search(folded)),
        consequence=bool(_CONSEQUENCE.search(folded)),
        finding=is_finding,
        announces_finding=is_finding and bool(_ENDS_IN_FINDING.search(folded)),
        conclusion=bool(_CONCLUSION.search(folded)),
        guess=bool(_GUESS.search(folded)),
        circumstance=bool(_CIRCUMSTANCE.search(folded)),
        aside=is_aside,
        names_part=bool(parts),
        describes_part=bool(parts) and _is_subject(folded, parts[0]),
        signed_off=bool(_SIGN_OFF.search(folded)),
        advice=bool(_ADVICE.search(folded)),
        persists=bool(_PERSISTS.search(folded)),
    )


def _is_subject(folded: str, part: Span) -> bool:
    """One word after the part may be a repair that the lexicon lacks, as in "spindle refettled"."""
    is_first = folded.isascii() and bool(_BEFORE_SUBJECT.fullmatch(folded, 0, part.start))
    return is_first and len(folded[part.end :].split()) > 1


def _reports_earlier_work(folded: str, annotation: Annotation) -> bool:
    """发现大修后漏装垫片 finds something; 发现损坏后更换 also mends it."""
    job = annotation.jobs[-1]
    end = max(job.verb.end, job.part.end if job.part else 0)
    return not folded.isascii() and bool(_FINDING.match(folded)) and end < len(annotation.text)
