"""Reads what somebody wants done about a warning. All of it takes folded text."""

import re
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from actions.refusal import Refused
from actions.warnings.items import Side
from nlu_models.values.durations import find_durations
from nlu_models.values.moments import find_next_clock_time
from nlu_models.values.numbers import Quantity, ValueSpan, parse_number

Verb = Literal["unmute", "mute", "real", "false", "acknowledge"]

USUAL_MUTE, LONGEST_MUTE = timedelta(hours=8), timedelta(days=30)

_WARNING = r"(?:warning|alert|预警|告警) ?#?[0-9]{1,9}"
_FOR = r"(?: for .{1,40}|.{1,9}(?:小时|分钟|天)半?)?"
_COMMAND = re.compile(
    rf"(?:ack|acknowledge|mute|unmute|show|确认|静音|取消静音|查看) ?{_WARNING}{_FOR}"
    rf"|{_WARNING} ?(?:(?:is|was) (?:real|false)|属实|是?误报)"
    rf"|(?:(?:un)?mute [a-z]+-?[0-9]+|[a-z]+-?[0-9]+ ?(?:取消)?静音){_FOR}"
)
_VERBS: dict[Verb, str] = {
    "unmute": r"\bun-?(?:mute|snooze)|(?:取消|解除)(?:静音|屏蔽)",
    "mute": r"\b(?:mute|snooze|silence|ignore)\b|静音|屏蔽|忽略",
    "real": r"\b(?:not|isn'?t|wasn'?t) (?:a )?false|(?<!not )(?<!n't )(?<!snt )\b(?:real|true|genuine)\b"
    r"|\b(?:was|is) (?:right|correct)|不是误报|(?<!不)(?:属实|是真的)",
    "false": r"\bfalse\b|(?:not|n'?t) (?:real|true)|误报|不属实|不是真的",
    "acknowledge": r"\b(?:ack|acknowledge|close|dismiss|got it)\b|\b(?:am|'?m) on\b|(?<![未没待已])确认|收到|我来|关闭",
}
_NOT_AN_ORDER = re.compile(
    r"[?吗]\W*$|^\W*(?:is|are|was|which|what|who|why|any|how|list|show|don'?t|do not|never)\b"
    r"|哪|几条|多少|有没有|是不是|是否|谁|查看|列|的(?:预警|告警)|别|不要"
)
_POLITE = re.compile(r"^\W*(?:can|could|would) you\b|帮我|麻烦")
_UNTIL = re.compile(r"\b(?:until|till)\b|(?<!收)到")
_DEADLINE_CUE = re.compile(rf"{_UNTIL.pattern}|明[天早晚]")
_VALUE = r"(?P<minus>-)?(?P<value>[0-9]{1,15}(?:\.[0-9]{1,15})?万?) ?[^\s0-9,.]{0,6}"
_SIDE = r"(?P<side>(?:upper|high|lower|low) limit|[上下]限)"
_LIMITS = [
    re.compile(rf"set .{{0,99}}{_SIDE}.{{0,99}}? (?:to |at )?{_VALUE}"),
    re.compile(rf".{{0,99}}{_SIDE} ?设[置定]?[为成到] ?{_VALUE}"),
    re.compile(rf"(?:clear|remove|reset|取消|清除|删除).{{0,99}}{_SIDE}(?: (?:of|for|on) .{{1,99}})?"),
]


class LimitOrder(NamedTuple):
    side: Side
    value: float | None  # None clears it


def is_command(folded: str) -> bool:
    return bool(_COMMAND.fullmatch(folded.strip(" .!。")) or limit_in(folded))


def verb_in(folded: str) -> Verb | None:
    if _NOT_AN_ORDER.search(folded) and not (
        _POLITE.search(folded) or re.match(r"\W*(?:确认|静音|屏蔽|取消|把)", folded)
    ):
        return None
    return next((verb for verb, words in _VERBS.items() if re.search(words, folded)), None)


def numbers_in(folded: str) -> list[int]:
    """Of warnings. The text must be without its asset ids."""
    characters = list(folded)
    for start, end, _ in _find_mute_durations(folded):
        characters[start:end] = " " * (end - start)
    text = _DEADLINE_CUE.split("".join(characters))[0]
    return [int(found) for found in re.findall(r"(?<![0-9a-z.:])[0-9]{1,9}(?![0-9a-z:]|\.[0-9])", text)]


def mute_until(folded: str, now: datetime) -> datetime:
    for start, _, hours in _find_mute_durations(folded)[:1]:
        minutes = round(hours.value * 60, 3)
        if folded[start - 1 : start] == "-" or not 1 <= minutes <= LONGEST_MUTE / timedelta(minutes=1):
            raise Refused("mute_how_long", days=LONGEST_MUTE.days)
        return now + timedelta(minutes=minutes)
    if (until := _DEADLINE_CUE.search(folded)) and (
        deadline := find_next_clock_time(folded[until.start() :], now, now)
    ):
        return deadline.value
    if re.search(r"(?:tomorrow(?: morning)?|明天|明早)\W*$", folded):
        return (now + timedelta(days=1)).replace(hour=8, minute=0, second=0)
    if re.search(
        r"\b(?:until|till|forever|(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|week|month|year)s?)\b|到|永|[秒月年]|小时|分钟|几天",
        folded,
    ):
        raise Refused("mute_how_long", days=LONGEST_MUTE.days)
    return now + USUAL_MUTE


def limit_in(folded: str) -> LimitOrder | None:
    found = next(filter(None, (pattern.fullmatch(folded.strip(" .!。")) for pattern in _LIMITS)), None)
    if not found or "switch" in folded:
        return None
    number = parse_number(found.groupdict().get("value", ""))
    value = number and (-number.value if found["minus"] else number.value)
    return LimitOrder("low" if found["side"][0] in "l下" else "high", value)


def _find_mute_durations(folded: str) -> list[ValueSpan[Quantity]]:
    """Return the durations that start before any "until": the 15日 of 静音到1月15日 is a date."""
    until = _UNTIL.search(folded)
    # The dash of "warning 2 - 3 hours" separates an id from the duration.
    separated = re.sub(f"({_WARNING}) - ", r"\1,  ", folded)
    spans = find_durations(separated, allow_short_units=True)
    return [span for span in spans if not until or span.start < until.start()]
