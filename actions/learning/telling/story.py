"""Which words of a told repair are its symptom, cause and repair.

Chat is terser than a log: nobody writes "found" before the cause, and the repair often comes first. So the clauses'
roles are only a start, and the cause is whichever fault the work was done on.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from actions.learning.telling.phrases import phrases, trimmed
from actions.learning.telling.spares import NEW_PART, parts_replaced
from graph.wording import content_words
from nlu_models.annotation import Annotation, Clause, Span
from nlu_models.clauses import find_clauses
from nlu_models.cues import any_cue, cue_set
from nlu_models.normalise import fold

Annotate = Callable[[str], Annotation]

_IS_WELL = re.compile(
    r"(?:(?:and|that|this|it|it's|its|is|was|has|now|all|everything|then|we're|i|we|have|got|job|problem|fault) )*"
    r"(?:(?:fixed|sorted|solved|repaired|cured|done|finished|worked|works|did the trick|good|fine|ok|okay|back up"
    r"|back online|(?:up and )?running|going|quiet|gone|went away)(?: it| that| out| now| again| fine| well| ok)*)"
    r"|(?:\w+ ){1,2}(?:is |are |back to )?(?:normal|fine|ok)(?: now| again)"
    r"|(?:\w+ ){0,2}\w+(?:'s| is) (?:back (?:up|on)|running again|fixed|sorted)"
    r"|(?:现在|已经?|就|都|问题|故障|终于)*"
    r"(?:修好|弄好|搞好|搞定|解决|处理好|处理完|修完|好|可以|没事|没问题|正常|ok|不[响漏抖叫]|能用)[了啦]?"
    r"|.{0,4}(?:正常|下来|上来|上去|恢复)了|试.{0,3}(?:正常|合格|ok|没问题)"
)
_CHATTER = re.compile(
    r"yes|yeah|yep|thanks?(?: you)?|thx|cheers|great|hi|hello|please|pls|谢谢[了你]?|多谢|好的|嗯+|对|是的|你好|师傅"
)
# The same words after the work or the fault, with no pause: 换了皮带就好了, "hydraulic leak fixed".
_WELL_AFTER = re.compile(
    r"[之以]?后(?:恢复)?正常$|(?:[之以]?后就?|就|已经?)(?:好|正常|可以|没事|ok|解决|不[响漏抖叫])[了啦]$"
    r"|(?<![修弄搞换装调紧接洗补焊理做拧整通磨绑垫正])好了$"
    r"|(?<=.)(?:已经?)?(?:修好|搞定|解决|处理好)[了啦]$"
    r"| (?:is |now )?(?:fixed|sorted|solved)(?: it| now)?$"
)
_IN_VAIN = re.compile(
    rf"{any_cue('persists')}|^still\b|^(?:it's|its|it is|it) still\b|\bno (?:luck|good|difference|better)\b"
    r"|(?:didn'?t|did not|hasn'?t) (?:help|fix|work|do)\w*(?: it| anything)?$"
    r"|^还是|没有?用$|不管用|没有?效果|没修?好$|也不行"
)
_NAMES_CAUSE = re.compile(
    r"(?:(?:it )?turn(?:ed|s) out(?: to be| it was)?|(?:i |we )?found(?: that)?|it was(?= (?:the|a|an|just) )"
    r"|(?:the )?(?:problem|issue|culprit) was|cos|coz|cuz)\b ?(?:just )?"
    r"|结果是?|原来是|(?:经?[检排]?查了?(?:一下|半天|下)?|拆开|一看)(?:发现|是)+|发现是?|就?是"
)
_USED = re.compile(r"(?:used|using) |(?:领用|使用|用掉|领|用)了")
_PRONOUN = re.compile(r" (?:it|them)(?= (?:up|out|off|down|back|in|on)\b)")
_SURELY_DONE = re.compile(r"(?:blew|blown) out the|[a-z]+ (?:in )?a new|.{1,2}掉[^了]|换(?![刀向挡档].{0,2}[不时])")
_SOUNDS_DONE = re.compile(
    r"(?!stopp|start|tripp|fail|check|inspect|test|look|notic)(?:[a-z]+ed|made|put|took|cut|ground|did)\b|重新|.{1,2}了."
)


@dataclass(frozen=True, slots=True)
class Story:
    symptom: str = ""
    check: str = ""
    cause: str = ""
    repair: str = ""
    spares: str = ""
    in_vain: bool = False


def read_story(text: str, annotate: Annotate, has_cause: bool = False) -> Story:
    """`has_cause`: it was told apart from this text, whose faults are then all symptoms."""
    clauses: list[Clause] = []
    used, in_vain = [], False
    for _, phrase in phrases(text):
        folded = fold(phrase)
        is_after_work = any(clause.role == "repair" for clause in clauses)
        if _CHATTER.fullmatch(folded):
            continue
        if _IS_WELL.fullmatch(folded):
            in_vain = False
        elif _IN_VAIN.search(folded) and is_after_work:
            in_vain = True
        elif (opening := _USED.match(folded)) and not _repairs(annotate(phrase)):
            used.append(phrase[opening.end() :])
        elif clauses and clauses[-1].role == "repair" and _is_only_a_part(said := annotate(phrase)):
            clauses.append(Clause("repair", 0, said))  # "replaced seal, bearing"
        else:
            found = list(_clauses(phrase, annotate))
            in_vain &= not any(clause.role == "repair" for clause in found)
            clauses += found
    clauses = _with_repair(clauses)
    if has_cause:
        clauses = [replace(clause, role="symptom") if clause.role == "cause" else clause for clause in clauses]
    else:
        clauses = _with_cause(clauses)
    symptom, check, cause, repair = (
        _listed([clause.annotation.text for clause in clauses if clause.role == role])
        for role in ("symptom", "check", "cause", "repair")
    )
    return Story(symptom, check, cause, repair, _listed(used or parts_replaced(clauses, annotate)), in_vain)


def start_of_work(text: str, annotate: Annotate) -> int:
    """The pause before the first repair that follows something else, or else the text's end."""
    for pause, phrase in list(phrases(text))[1:]:
        said = annotate(_PRONOUN.sub("", phrase))
        if _repairs(said) or _SURELY_DONE.match(fold(phrase)):
            return pause
    return len(text)


def _clauses(phrase: str, annotate: Annotate) -> Iterator[Clause]:
    if well := _WELL_AFTER.search(fold(phrase)):
        rest = annotate(phrase[: well.start()])
        if rest.spans:
            phrase = rest.text
    naming = _NAMES_CAUSE.match(fold(phrase))
    for clause in find_clauses(phrase[naming.end() if naming else 0 :], None, annotate):
        said = annotate(trimmed(clause.annotation.text))
        if not content_words(said.words):
            continue
        if (
            _repairs(said)
            or _repairs(annotate(_PRONOUN.sub("", said.text)))
            or (NEW_PART.match(fold(said.text)) and not said.faults)
        ):
            yield Clause("repair", 0, said)
        elif clause.role in ("symptom", "cause"):
            *before, last = _split_faults(said, annotate)
            yield from (Clause(clause.role, 0, piece) for piece in before)
            yield Clause("cause" if naming else clause.role, 0, last)
        elif clause.role == "check":
            yield Clause("check", 0, said)


def _split_faults(said: Annotation, annotate: Annotate) -> list[Annotation]:
    """Two faults with no pause between them: 皮带跑偏是托辊卡死."""
    for first, second in pairwise(said.faults):
        if second.part and second.part != first.part and first.failure.end <= second.part.start < second.failure.start:
            gap = fold(said.text[first.failure.end : second.part.start])
            if gap.strip() in ("", "是", "了", "了是"):
                return [annotate(said.text[: first.failure.end]), annotate(said.text[second.part.start :])]
    return [said]


def _with_repair(clauses: list[Clause]) -> list[Clause]:
    """Work whose verb the lexicon lacks: it opens with something done, and names no fault."""

    def is_work(said: Annotation) -> bool:
        return bool(_SURELY_DONE.match(fold(said.text)) or (_SOUNDS_DONE.match(fold(said.text)) and not said.faults))

    # The first thing told is the complaint ("stalled twice"), if anything else can be the work.
    work = [clause for clause in clauses[1:] if clause.role != "check" and is_work(clause.annotation)]
    if not work and not any(clause.role == "repair" for clause in clauses):
        work = [clause for clause in clauses if clause.role != "check" and is_work(clause.annotation)][-1:]
    return [replace(clause, role="repair") if clause in work else clause for clause in clauses]


def _with_cause(clauses: list[Clause]) -> list[Clause]:
    told = [clause for clause in clauses if clause.role == "symptom"]
    if any(clause.role == "cause" for clause in clauses):
        return clauses
    work = [span for clause in clauses if clause.role == "repair" for span in _parts(clause.annotation)]
    # The first thing told is the complaint, unless it is the only one and the work was done on its very part.
    if len(told) == 1:
        faulty = [only for only in told if _names_a_defect(only, cue_set("effect"))]
        faulty = [only for only in faulty if not work or _is_about(only, work)]
    else:
        faulty = [later for later in told[1:] if _names_a_defect(later, cue_set("effect") - cue_set("direction"))]
        # "Swarf in the pocket" has no failure word.
        faulty = faulty or [last for last in told[-1:] if _parts(last.annotation) and not last.annotation.faults]
    cause = next(reversed([clause for clause in faulty if _is_about(clause, work)] or faulty), None)
    return [replace(clause, role="cause") if clause is cause else clause for clause in clauses]


def _names_a_defect(clause: Clause, effects: frozenset[str]) -> bool:
    """Noise, heat and "won't start" show trouble; wear and dirt explain it."""
    failures = (fault.failure.concepts[-1] for fault in clause.annotation.faults if not fault.negated)
    return any(failure not in effects and not failure.startswith("no ") for failure in failures)


def _is_about(clause: Clause, parts: Sequence[Span]) -> bool:
    named = _parts(clause.annotation)
    return any(
        one.concepts[-1] == other.concepts[-1] or one.text.endswith(other.text) for one in named for other in parts
    )


def _is_only_a_part(said: Annotation) -> bool:
    return any(part.text == said.text for part in _parts(said))


def _repairs(said: Annotation) -> bool:
    return any(job.verb.label == "repair" for job in said.jobs)


def _parts(said: Annotation) -> list[Span]:
    return [span for span in said.spans if span.label == "part"]


def _listed(texts: Sequence[str]) -> str:
    return (", " if all(map(str.isascii, texts)) else "，").join(dict.fromkeys(filter(None, texts)))
