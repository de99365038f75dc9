"""All that a message tells of a repair, in its own words. What it does not tell is left out."""

import re
from datetime import datetime
from typing import Any

from actions.knowledge import Knowledge
from actions.learning.telling.amounts import find_duration, find_stop_duration, find_time
from actions.learning.telling.costs import Sum, cost_of, find_sums, has_mixed_currencies, without_sums
from actions.learning.telling.story import read_story, start_of_work
from actions.mentions import kind_in
from graph.assets import Mention
from nlu_models.normalise import fold, is_han
from nlu_models.values.numbers import CHINESE_NUMERALS, Quantity, ValueSpan

_LABELS = {
    "asset": "asset|machine|equipment|设备|机器|机台",
    "reported": "when|date|日期|时间",
    "symptom": "symptoms?|problem|fault|故障现象|现象|症状|故障",
    "check": "check|检查",
    "cause": "(?:root )?cause|(?:故障)?原因",
    "repair": "repair|fix|action|处理(?:措施|方法)?|措施|修法",
    "spares": "spares?|parts?(?: used)?|备件|配件",
    "downtime_hours": "down ?time|duration|time|停机(?:时长|时间)?|用时|耗时|时长",
    "cost": "cost|费用",
}
_FIELDS = "|".join(f"(?P<{name}>{words})" for name, words in _LABELS.items())
_LABELLED = re.compile(rf"(?:^|(?<=[\s,;.。]))(?:{_FIELDS}) ?[:=]\s*")
# A correction needs no colon: "the cause was a cracked seal", 原因改成密封圈开裂.
_RELABELLED = re.compile(
    rf"(?:^|(?<=[,;.。])) ?(?:the |change (?:the )?|把)?(?:{_FIELDS})"
    r"(?: ?[:=]| (?:is|was|were|should be|to)\b|不是[^,]{1,20}?,? ?而?是|应该是|改[成为]|是|为)\s*+(?!still|还)"
)
_ASKING_TO_RECORD = re.compile(
    r"^\W*(?:(?:please|pls|can you|could you) )*(?:(?:log|record|note|add|save|write|put)(?: down| up)?"
    r"(?: (?:this|that|it|a|an|the|my|one))?(?: (?:repair|job|fix|case|record|entry))*(?: down)?"
    r"(?= ?[:,-]| for\b| on\b|$)(?: for| on)?"
    r"|(?:log|record)(?: that| this)?\b|for the (?:log|record)|fyi)"
    r"|(?:please |pls )?\b(?:log|record|save) (?:it|this|that)(?: please| pls)?\W*$"
    r"|(?:请|麻烦)?(?:帮我|帮忙|给我)?(?:补录|补记|登记|(?:补|新增|添加)(?=一?[条个笔]?(?:维修|记录|工?单))|报工|录入|记录?(?=一[下笔条])|^记录|记下|记上)(?:一?[下笔条个])?(?:维修记录|维修|记录|工?单)?"
)
_COMMAND = re.compile(r"(?:log(?: this)?|record) ?:|补录(?![了过的])")
_NOTHING = re.compile(r"none|nothing|unknown|n/a|-|无|没有|不详|不知道|删掉|删除")
_NUMBERED = re.compile(f"[0-9{CHINESE_NUMERALS}]")

Told = dict[str, Any]  # by the names of Case's fields; `asset` is the words that name it
# Further keys of Told, each of which adds a line to the read-back: a value is inexact, or could not be computed.
NOTICE_KEYS = ("approximate_downtime", "approximate_cost", "mixed_currencies")


def asks_to_record(folded: str) -> bool:
    """Only for openings that can mean nothing else."""
    return bool(_COMMAND.match(folded))


def opens_with_label(text: str) -> bool:
    return bool(_RELABELLED.match(fold(text)))


def read_told(text: str, knowledge: Knowledge, now: datetime) -> Told:
    for found in reversed(list(_ASKING_TO_RECORD.finditer(fold(text)))):
        text = _without(text, *found.span(), ",")
    prose, labelled, sums = _split_labelled(text, _LABELLED, knowledge, now)
    return _read_prose(prose, knowledge, now, bool(labelled.get("cause"))) | _with_cost(labelled, sums)


def read_labelled(text: str, knowledge: Knowledge, now: datetime) -> tuple[str, Told]:
    """The words of a correction that belong to no field that it names, and those fields."""
    prose, labelled, sums = _split_labelled(text, _RELABELLED, knowledge, now)
    return prose, _with_cost(labelled, sums)


def _with_cost(told: Told, sums: list[Sum]) -> Told:
    flags = {"approximate_cost": True} if any(each.money.is_approximate for each in sums) else {}
    if (cost := cost_of(sums)) is None:
        return {"mixed_currencies": True} | told if has_mixed_currencies(sums) else told
    return {"cost": cost} | flags | told


def _build_downtime_fields(duration: ValueSpan[Quantity] | None) -> Told:
    if not duration:
        return {}
    hours, is_approximate = duration.value
    return {"downtime_hours": hours} | ({"approximate_downtime": True} if is_approximate else {})


def _split_labelled(
    text: str, labels: re.Pattern[str], knowledge: Knowledge, now: datetime
) -> tuple[str, Told, list[Sum]]:
    """The prose, the fields, and the sums that were cut out of both."""
    told_sums = find_sums(fold(text))
    found = [label for label in labels.finditer(fold(text)) if not any(_is_of_sum(label, each) for each in told_sums)]
    has_repair = any(label.lastgroup == "repair" for label in found)
    opening, sums = without_sums(text[: found[0].start()] if found else text)
    prose = [opening]
    told: Told = {}
    for label, end in zip(found, [*(later.start() for later in found[1:]), len(text)], strict=False):
        name, words = str(label.lastgroup), text[label.end() : end]
        cut = len(words) if has_repair else start_of_work(words, knowledge.annotate)
        words, (work, later) = words[:cut], without_sums(words[cut:])
        if name != "cost":
            words, own = without_sums(words)
            sums += own
        sums += later
        prose.append(work)
        told |= _field(name, words.strip(" \t\n,;.，；。"), now)
    return ",".join(filter(None, prose)), told, sums


def _is_of_sum(label: re.Match[str], told: Sum) -> bool:
    """As in "parts: $300" and "total cost: 420", which are read whole."""
    return told.start < label.end() < told.end and (told.is_total or label.lastgroup != "cost")


def _field(name: str, words: str, now: datetime) -> Told:
    folded = fold(words)
    is_text = name not in ("reported", "downtime_hours", "cost")
    if not words or _NOTHING.fullmatch(folded):
        return {name: "" if is_text else None}
    if is_text:
        return {name: words}
    if name == "cost":
        readings = find_sums(f"cost {folded}"), find_sums(folded, of_money=True)
        return _with_cost(_build_downtime_fields(find_duration(folded)), max(readings, key=len))
    # "Time" and 时间 are said of both.
    if time := find_time(folded, now):
        return {"reported": time.value}
    return _build_downtime_fields(find_duration(f"took {folded}") or find_duration(folded))


def _read_prose(text: str, knowledge: Knowledge, now: datetime, has_cause: bool) -> Told:
    told: Told = {}
    if time := find_time(fold(text), now):
        if stop := find_stop_duration(fold(text), time, now):
            told |= _build_downtime_fields(stop)
            text = _without(text, stop.start, stop.end, " ")
        told["reported"], text = time.value, _without(text, time.start, time.end, " ")
    if duration := find_duration(fold(text)):
        told |= _build_downtime_fields(duration)
        text = _without(text, duration.start, duration.end, ",")
    mentions = knowledge.assets_in(text)
    numbered = [mention for mention in mentions if _NUMBERED.search(fold(text[mention.start : mention.end]))]
    for mention in (numbered or mentions)[:1]:
        told["asset"] = text[mention.start : mention.end]
        # "The pump is noisy" needs its subject; 锯床换导向块 does not.
        if numbered or _opens_with_work(text[mention.end :], knowledge):
            text = _without_asset(text, mention, knowledge)
    story = read_story(text, knowledge.annotate, has_cause)
    return told | {name: value for name in story.__slots__ if (value := getattr(story, name))}


def _without_asset(text: str, mention: Mention, knowledge: Knowledge) -> str:
    """The word for its kind stays where something is said of it, as in "P-02 pump noisy"."""
    before, placed = re.subn(r"(?i)\b(?:on|of|for|at) (?:the )?$", "", text[: mention.start])
    after, owns = re.subn(r"^(?:['’]s\b|上?的)", "", text[mention.end :])
    is_subject = re.match(r"\s*\w", after) and not _opens_with_work(after, knowledge)
    is_object = re.search(r"\w\s*$", before) and not re.match(r"\s*\w", after)
    is_kept = (is_subject or is_object) and not (placed or owns)
    if is_kept and (kind := kind_in(text[mention.start : mention.end], knowledge)):
        return before + kind + after
    # A space between Chinese words would be a pause.
    return before + after if is_han(before[-1:]) and is_han(after[:1]) else f"{before} {after}"


def _opens_with_work(text: str, knowledge: Knowledge) -> bool:
    if not text[:1].isalnum() and not re.match(r"\s+\w", text):
        return False
    return text.startswith("换") or any(job.part and job.verb.start <= 1 for job in knowledge.annotate(text).jobs)


def _without(text: str, start: int, end: int, gap: str) -> str:
    return text[:start] + gap + text[end:]
