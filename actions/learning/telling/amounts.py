"""The time and the duration of a repair, among the other times and durations in a message. Texts are folded."""

import re
from collections.abc import Iterator
from datetime import datetime, time, timedelta

from nlu_models.values.durations import NO_DOWNTIME, find_durations
from nlu_models.values.moments import find_moments, find_next_clock_time
from nlu_models.values.numbers import HEDGE_PREFIX, HEDGE_SUFFIX, Quantity, ValueSpan

CONTEXT_LENGTH = 60  # characters before a value that are searched for its cue
HEDGES = rf"(?:{HEDGE_PREFIX}|(?:only|just|over|under|another|a good|a full) |近|才|只|整整|足足){{0,3}}"
ENDS_PHRASE = re.compile(r"\s*(?:$|[,;.。!)\n])|\s(?![a-z])")

_TOOK = (
    r"\b(?:(?:it |job |that )?took(?: me| us)?|(?:was |line |machine )?down(?: ?time)?(?: for| was| of)?|spent|lost"
    r"|(?:was |line |machine )?(?:stopped|offline|out of (?:action|service)|off|out) for"
    r"|(?:line|machine) off|(?<=, )out|(?:restored|running again|back up) after)\b"
    r"|(?:一共|总共|前后|共)?(?:前后|一共|总共|停机|停产|停线|停|用时|耗时|工时|历时|用|花|搞|弄|修(?=了)|干|耽误)了?"
)
_PREFIX = re.compile(rf"(?P<took>(?:{_TOOK})[: ]*)?{HEDGES}\Z")
_SUFFIX = re.compile(
    r"(?P<down> ?(?:of )?(?:down ?time|down|job|in all|total|lost|stop(?:page)?|out of action)\b"
    rf"| out(?! ?[a-z])|搞定|修好)?(?:{HEDGE_SUFFIX}| straight)?"
)
_NAMES_DOWNTIME = re.compile(r"down|stop|off|out|停")
_NAMES_TOTAL = re.compile("total|in all|共|前后")
_CORRECTS = re.compile(r"\W*(?:(?:sorry|no|actually),? )*(?:i meant?|make that|而?是|不对,?是?)")
_NO_DOWNTIME = re.compile(rf"(?:^|(?<=[,;.。 ]))也?(?:{NO_DOWNTIME})(?={ENDS_PHRASE.pattern})")
# The words before, or after, the time at which a stop ended.
_END_TIME_PREFIX = re.compile(r"(?:[到至]|\b(?:till|until|by)|\d(?:[ap]m)? to) ?\Z")
_BARE_START_HOUR = re.compile(r"(?:\bfrom |(?<![\w.:#-]))(?P<hour>1?\d|2[0-3]) (?:to|till|until) \Z")
_END_TIME_SUFFIX = re.compile("才?(?:抢?修[好完]|恢复|搞定)")
# "Trips after 10 minutes" and 试运行30分钟 describe the fault or a test, not the repair.
_DESCRIBES_FAULT = re.compile(
    r"(?:\b(?:after|every|within|for|ran|run|last|past)|每隔?|运行|试机|试车|开机|观察|跑|转)了? ?\Z"
)
_STARTS_PHRASE = re.compile(r"(?:^|[,;.。!(\n]|[^a-z] |\bin) ?\Z")
_WAITING = re.compile(r"(?:\bwait(?:ed|ing)?(?: for)? |等[^,;。]{0,4})\Z")
# The words before the time of an earlier event: "the seal that was fitted in May", 上次是周一换的.
_EARLIER_EVENT = re.compile(
    r"(?:\b(?:(?:that|which) (?:was|were|we|i|had been)(?: only)?|last) (?:fitted|installed|replaced|changed)"
    r"(?: in| on)? |上一?次[是在]?)\Z"
)
_RECURS_BEFORE, _RECURS_AFTER = re.compile(r"(?:每[天个]?|\b(?:every|each) )\Z"), re.compile(r" (?:every|each|daily)\b")


def find_duration(folded: str) -> ValueSpan[Quantity] | None:
    """Return the repair's duration in hours. The span includes cues such as "took about".

    A later duration wins if it corrects the first, or if only it is called the downtime. Otherwise a wait, as for a
    part, is added to the time that the work took.
    """
    chosen = None
    for span in _iterate_durations(folded):
        if not chosen:
            chosen = span
        elif _CORRECTS.fullmatch(folded[chosen.end : span.start].rstrip()):
            chosen = span._replace(start=chosen.start - 2 * folded.endswith("不是", 0, chosen.start))
        elif _NAMES_DOWNTIME.search(folded, *span[:2]) and not _NAMES_DOWNTIME.search(folded, *chosen[:2]):
            chosen = span
        elif _is_wait(folded, chosen) != _is_wait(folded, span):
            wait, work = (chosen, span) if _is_wait(folded, chosen) else (span, chosen)
            includes_wait = _NAMES_DOWNTIME.search(folded, *work[:2]) or _NAMES_TOTAL.search(folded, *work[:2])
            hours = Quantity(
                wait.value.value + work.value.value, wait.value.is_approximate or work.value.is_approximate
            )
            chosen = work if includes_wait else work._replace(value=hours)
    if not chosen and (match := _NO_DOWNTIME.search(folded)):
        return ValueSpan(*match.span(), Quantity(0.0))
    return chosen


def find_stop_duration(folded: str, start: ValueSpan[datetime | None], now: datetime) -> ValueSpan[Quantity] | None:
    """Return the hours from the time of day `start` to a later one at which the stop ended: 9点到11点半."""
    if not start.value or start.value.time() == time():
        return None
    end = find_next_clock_time(folded[start.end :], start.value, now)
    if not end or end.value > now:
        return None
    end_start, end_end = start.end + end.start, start.end + end.end
    prefix = search_before(_END_TIME_PREFIX, folded, end_start)
    if not (prefix or _END_TIME_SUFFIX.match(folded, end_end)):
        return None
    hours = Quantity(round((end.value - start.value) / timedelta(hours=1), 6))
    return ValueSpan(max(start.end, prefix.start()) if prefix else end_start, end_end, hours)


def _is_wait(folded: str, duration: ValueSpan[Quantity]) -> bool:
    return bool(search_before(_WAITING, folded, duration.start))


def _iterate_durations(folded: str) -> Iterator[ValueSpan[Quantity]]:
    unambiguous_spans = {span[:2] for span in find_durations(folded)}
    for start, end, hours in find_durations(folded, allow_short_units=True):
        prefix, suffix = search_before(_PREFIX, folded, start), _SUFFIX.match(folded, end)
        if not (prefix and suffix and hours.value):
            continue
        has_cue, ends_phrase = prefix["took"] or suffix["down"], ENDS_PHRASE.match(folded, suffix.end())
        if (start, end) not in unambiguous_spans:  # "took 45m", but not 用了3m电缆
            is_repair_time = has_cue and ends_phrase
        elif 1 / 60 <= hours.value < 12:
            is_repair_time = has_cue or (ends_phrase and not search_before(_DESCRIBES_FAULT, folded, prefix.start()))
        else:  # 漏油三天 is how long the fault lasted
            is_repair_time = has_cue or (ends_phrase and search_before(_STARTS_PHRASE, folded, prefix.start()))
        if is_repair_time:
            yield ValueSpan(prefix.start(), suffix.end(), hours)


def find_time(folded: str, now: datetime) -> ValueSpan[datetime | None] | None:
    """Return the first time that is neither recurring ("every Monday") nor of an earlier event, as a Moment.time."""
    for start, end, moment in find_moments(folded, now):
        is_recurring = search_before(_RECURS_BEFORE, folded, start) or _RECURS_AFTER.match(folded, end)
        if not (is_recurring or search_before(_EARLIER_EVENT, folded, start)):
            return _find_bare_start_hour(folded, start, moment.time) or ValueSpan(start, end, moment.time)
    return None


def _find_bare_start_hour(folded: str, end_index: int, end_time: datetime | None) -> ValueSpan[datetime | None] | None:
    """Return the 9 of "9 to 11:30 yesterday", where the time at `end_index` is the end of a stop."""
    match = search_before(_BARE_START_HOUR, folded, end_index)
    if not (match and end_time) or end_time.time() == time():
        return None
    hour = int(match["hour"])
    start_time = end_time.replace(hour=hour, minute=0) + timedelta(hours=12 * (hour <= 12))
    while start_time >= end_time:
        start_time -= timedelta(hours=12 if hour <= 12 else 24)
    return ValueSpan(match.start(), match.end("hour"), start_time)


def search_before(pattern: re.Pattern[str], folded: str, end: int, min_start: int = 0) -> re.Match[str] | None:
    """Search the CONTEXT_LENGTH characters before `end` for `pattern`, which must be anchored at its end."""
    return pattern.search(folded, max(min_start, end - CONTEXT_LENGTH), end)
