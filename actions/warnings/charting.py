"""An outlook as a chart."""

from datetime import datetime

from actions.assets import asset_title
from actions.reply import Attachment
from actions.turn import Turn
from actions.warnings.items import Limit, Outlook, Side
from actions.warnings.phrases import channel_title, limit_title, method_title, side_of
from graph.directory import Asset

_FURTHEST = 4  # times the range of the readings


def chart_of(turn: Turn, asset: Asset, outlook: Outlook) -> Attachment:
    say, ahead, times = turn.words.say, outlook.ahead, outlook.times
    step = (times[-1] - times[0]) / (len(times) - 1) if len(times) > 1 else 60.0
    # A forecast starts after the asset's last reading, which may be later than this channel's.
    gap = [None] * max(round((ahead.times[0] - times[-1]) / step) - 1, 0) if ahead else []
    rows = zip(ahead.values, ahead.low, ahead.high, strict=True) if ahead else ()
    data = {
        "title": f"{asset_title(asset)}  {channel_title(turn, asset.id, outlook.channel)}",
        "subtitle": say("method_line", method=method_title(turn, ahead.method)) if ahead else "",
        "names": {name: say(f"chart_{name}") for name in ("history", "forecast", "interval")},
        "start": datetime.fromtimestamp(times[0], turn.desk.watch.zone).replace(tzinfo=None).isoformat(),
        "step": step,
        "history": [*(None if value is None else _short(value) for value in outlook.values), *gap],
        "ahead": [list(map(_short, row)) for row in rows],
        "limits": [[limit_title(turn, side, limit), limit.value] for side, limit in _limits(outlook)],
    }
    return Attachment(kind="forecast", name="forecast.png", data=data)


def _limits(outlook: Outlook) -> list[tuple[Side, Limit]]:
    """The one in question, or else those that are not so far off as to flatten the readings."""
    if outlook.finding:
        return [(side, limit) for side, limit in outlook.limits.items() if side == side_of(outlook.finding)]
    values = [value for value in outlook.values if value is not None]
    reach = _FURTHEST * (max(values) - min(values))
    return [
        (side, limit) for side, limit in outlook.limits.items() if limit.own or abs(limit.value - values[-1]) < reach
    ]


def _short(value: float) -> float:
    return float(f"{value:.7g}")
