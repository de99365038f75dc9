"""The warnings that a fleet's past readings would have raised, beside those of a plain threshold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bot.backtest.failures import Tally
from bot.backtest.replay import Alarm, alarms_of, replay, rounds, threshold_alarms
from bot.backtest.rolling import Progress
from bot.readings.files import Channels
from forecast.baseline import learn_baseline
from forecast.forecasting import Forecaster
from forecast.series import Period, Series, regularise
from forecast.warnings.state import Limits

_MOST_JUDGEMENTS = 100_000  # of one channel at one row: about a minute's work


@dataclass(frozen=True, slots=True)
class Past:
    """One asset's."""

    series: Series
    learned: Series  # its first rows
    start: float  # of the test
    failures: list[Period]  # in which a warning is right


@dataclass(slots=True)
class Warned:
    every: int  # rows from one round to the next
    alarms: dict[str, dict[str, list[Alarm]]] = field(default_factory=dict)  # by asset, then by who raised them
    tallies: dict[str, Tally] = field(default_factory=dict)


def past_of(channels: Channels, learn_until: float, start: float, failures: Sequence[Period], notice: int) -> Past:
    """A failure that is one moment is caught by a warning in the `notice` steps before it."""
    early = {
        name: (times[times < learn_until], values[times < learn_until]) for name, (times, values) in channels.items()
    }
    learned = regularise(early)
    series = regularise(channels, learned.step if len(learned) > 1 else None)
    periods = [(first - notice * series.step if first == last else first, last) for first, last in failures]
    return Past(series, learned, start, periods)


def warn(
    fleet: Mapping[str, Past], limits: Mapping[str, Limits], trained: bool, progress: Progress, every: int | None = None
) -> Warned:
    """Of the failures, only those among the learned rows are known to it."""
    known = {asset: [each for each in past.failures if each[0] <= past.learned.end] for asset, past in fleet.items()}
    forecaster = Forecaster()
    if trained:
        from forecast.training.train import train_all

        ends = {asset: [end for _, end in known[asset] if end <= past.learned.end] for asset, past in fleet.items()}
        forecaster = Forecaster(train_all({asset: past.learned for asset, past in fleet.items()}, ends, progress)[0])
    judgements = sum(len(rounds(past.series, past.start)) * len(past.series.channels) for past in fleet.values())
    warned = Warned(every or 1 + judgements // _MOST_JUDGEMENTS)
    for done, (asset, past) in enumerate(fleet.items()):

        def show(share: float, done: int = done) -> None:
            progress("Replaying the warnings", (done + share) / len(fleet))

        series, rows = past.series, rounds(past.series, past.start, warned.every)
        warned.alarms[asset] = {
            "faultbot": alarms_of(
                replay(asset, series, rows, learn_baseline(past.learned, known[asset]), forecaster, limits, show)
            ),
            "threshold": threshold_alarms(series, past.learned, past.start, limits),
        }
        tested = [(first, last) for first, last in past.failures if last >= past.start and first <= series.end]
        for name, alarms in warned.alarms[asset].items():
            warned.tallies.setdefault(name, Tally()).add(alarms, tested, max(series.end - past.start, 0))
    return warned
