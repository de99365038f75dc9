"""A backtest's figures, as JSON, as text and as a file of forecasts."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bot.backtest.rolling import Rolled, can_train
from bot.backtest.run import Result

_UNITS = (("d", 86_400), ("h", 3600), ("min", 60))


def figures(result: Result) -> dict[str, Any]:
    rolled = result.rolled
    found: dict[str, Any] = {
        "asset": result.asset,
        "column": result.column,
        "origins": len(rolled.origins),
        "method": rolled.method,
        "forecasts": {name: score.figures(rolled.variance) for name, score in rolled.scores.items()},
    }
    if result.warned:
        found["warnings"] = {name: tally.figures(result.file.dated) for name, tally in result.warned.tallies.items()}
    return found


def report_lines(result: Result) -> Iterator[str]:
    found, rolled = figures(result), result.rolled
    yield from _notes(result)
    yield (
        f"{result.column}, horizon {rolled.values.shape[1]}: learned from {result.train_rows:,} rows, "
        f"tested from origins {rolled.origins[0]:,} to {rolled.origins[-1]:,}."
    )
    yield ""
    yield _row("", "RMSE", "MAPE", "scaled MSE", "90% interval held")
    for name, each in found["forecasts"].items():
        formats = {"rmse": ".4g", "mape": ".2%", "scaled_mse": ".4f", "coverage": ".1%"}
        yield _row(name, *(_shown(each[key], spec) for key, spec in formats.items()))
    if "auto" in rolled.scores:
        yield ""
        yield f'"auto" would serve: {rolled.method}, which won on the training rows, and a trend during a drift.'
        if "lstm" not in rolled.scores:
            why = "too few readings that vary" if can_train() else 'it needs pip install ".[train]"'
            yield f"The LSTM was not tried: {why}."
    if result.warned:
        yield ""
        yield _row("Warnings", "caught", "median lead", "false", "false per asset-month")
        for name, each in found["warnings"].items():
            lead = _duration(each["median_lead"]) if result.file.dated else _shown(each["median_lead"], "g")
            rate = _shown(each["false_per_asset_month"], ",.2f")
            yield _row(name, f"{each['caught']} of {each['failures']}", lead, str(each["false"]), rate)
        if result.warned.every > 1:
            yield f"To save time, warnings were judged at one row in {result.warned.every}."


def write_forecasts(rolled: Rolled, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("origin,step,value\n")
        for origin, values in zip(rolled.origins.tolist(), rolled.values, strict=True):
            file.writelines(f"{origin},{step},{value:.10g}\n" for step, value in enumerate(values.tolist(), 1))


def _notes(result: Result) -> Iterator[str]:
    if result.rows.sorted:
        yield "The file is not in time order, so rows are counted from the oldest."
    if result.file.ignored:
        yield f"Columns without readings: {', '.join(result.file.ignored[:30])}."
    if result.file.bad_values:
        yield f"Values that are not readings, taken as gaps: {result.file.bad_values:,}."
    if skips := result.file.skips:
        yield f"Rows with a flaw: {len(skips):,}. The first is row {skips[0].row}: {skips[0].text}."


def _row(name: str, *cells: str) -> str:
    return f"{name:12}" + "".join(f"{cell:>{width}}" for cell, width in zip(cells, (11, 13, 12, 23), strict=True))


def _shown(figure: float | None, spec: str) -> str:
    return "-" if figure is None else format(figure, spec)


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    unit, size = next((each for each in _UNITS if seconds >= 2 * each[1]), ("s", 1))
    return f"{seconds / size:.1f} {unit}"
