"""The command that shows how forecasts and warnings would have done on past readings."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.importing import DateOrder, Decimal, Encoding
from bot.cli.terminal import from_arguments, json_line, printable
from nlu_models.errors import UserError

commands = typer.Typer()

ModelName = Literal["auto", "lstm", "linear", "seasonal", "last-value"]


@commands.command()
def backtest(
    file: Annotated[Path, typer.Argument(help="Readings, wide or long: CSV, XLSX or JSON Lines.", readable=False)],
    column: Annotated[str | None, typer.Option(help="The reading to forecast.")] = None,
    horizon: Annotated[int, typer.Option(min=1, max=1000, help="Rows ahead.")] = 24,
    train_rows: Annotated[int | None, typer.Option(min=1, help="The first rows, to learn from. Default: 60%.")] = None,
    test_from: Annotated[int | None, typer.Option(min=1, help="The first origin. Default: after those.")] = None,
    test_to: Annotated[int | None, typer.Option(min=1, help="The last origin.")] = None,
    model: Annotated[ModelName, typer.Option(help="auto takes the one that wins on the training rows.")] = "auto",
    out: Annotated[Path | None, typer.Option(help="Write origin,step,value as CSV. Rows count from 0.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Write a chart as PNG.")] = None,
    asset: Annotated[str | None, typer.Option(help="Whose reading, in a file with several assets.")] = None,
    failures: Annotated[Path | None, typer.Option(help="Known failures: a time, or a start and an end.")] = None,
    fault_column: Annotated[str | None, typer.Option(help="A column of FILE that is not 0 during a fault.")] = None,
    notice: Annotated[int, typer.Option(min=1, help="Steps before a failure in which a warning is right.")] = 60,
    low: Annotated[float | None, typer.Option(help="Your own lower limit for the column.")] = None,
    high: Annotated[float | None, typer.Option(help="Your own upper limit for the column.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    date_order: DateOrder = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
) -> None:
    """Test forecasts on past readings and, with known failures, warnings too. Changes nothing."""
    from bot.backtest.report import figures, report_lines, write_forecasts
    from bot.backtest.run import Plan, run_backtest
    from bot.cli.progress import in_percent, show_progress
    from bot.settings import Settings
    from graph.reading.options import ReadOptions

    _check_outputs([path for path in (out, plot) if path], [path for path in (file, failures) if path])
    zone = Settings().zone
    column, asset, fault_column = (name and from_arguments([name]) for name in (column, asset, fault_column))
    plan = Plan(
        file=file,
        options=ReadOptions({}, encoding, date_order, decimal, zone),
        column=column,
        asset=asset,
        horizon=horizon,
        train_rows=train_rows,
        test_from=test_from,
        test_to=test_to,
        model="last value" if model == "last-value" else model,
        failures=failures,
        fault_column=fault_column,
        notice=notice,
        low=low,
        high=high,
    )
    with show_progress() as progress:
        result = run_backtest(plan, in_percent(progress))
    print(*([json_line(figures(result))] if as_json else map(printable, report_lines(result))), sep="\n")
    if out:
        write_forecasts(result.rolled, out)
    if plot:
        from bot.backtest.plot import plot as draw

        plot.write_bytes(draw(result, zone))


def _check_outputs(outputs: list[Path], inputs: list[Path]) -> None:
    """Before the work, which may take minutes."""
    for at, path in enumerate(outputs):
        if path.resolve() in [other.resolve() for other in inputs + outputs[:at]]:
            raise UserError(f"Writing {path} would overwrite another file of this backtest. Choose another name.")
        if path.is_dir() or not path.parent.is_dir():
            raise UserError(f"Cannot write {path}: name a file in a folder that exists.")
