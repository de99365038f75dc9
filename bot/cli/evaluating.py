"""The command that shows how well the bot would have done on the site's own later cases."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.terminal import json_line

if TYPE_CHECKING:
    from graph.evaluation import Evaluation


def evaluate(as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False) -> None:
    """Replay the latest fifth of the log against the rest, beside plain search. Changes nothing."""
    from bot.cli.progress import show_progress
    from bot.opening import open_site
    from bot.settings import Settings
    from graph import evaluation

    with open_site(Settings()) as site, show_progress() as progress:
        result = evaluation.evaluate(site.store.all_cases(), site.terms(), site.models(), progress)
    if as_json:
        print(json_line({**asdict(result), "calibration_error": result.calibration_error}))
    else:
        print(*_report(result), sep="\n")


def _report(result: Evaluation) -> Iterator[str]:
    order = "by reported time" if result.by_date else "in the order imported, as the log has no dates"
    yield f"Asked {result.asked} later cases, knowing only the {result.earlier} before them ({order})."
    yield f"\n{'':23}hit@1  hit@3  hit@5"
    for method, hits in result.hits.items():
        yield f"{method:23}" + "  ".join(f"{share:5.2f}" for share in hits.values())
    yield f"\nNot answered, as nothing was similar: {result.unanswered:.0%}"
    yield f"Calibration error: {result.calibration_error:.3f}"
    yield "\nFirst answer said   questions   on average   was right"
    for band in result.bands:
        said = f"{band.lowest:.0%} to {band.highest:.0%}"
        yield f"{said:17}{band.questions:12}{band.claimed:13.0%}{band.right:12.0%}"
