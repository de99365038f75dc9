"""train and models."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.cli.terminal import json_line, printable
from nlu_models.errors import UserError
from nlu_models.serving.registry import Figures, Job, Registry

if TYPE_CHECKING:
    from bot.learning.training import Decision

Encoder = Annotated[
    str | None, typer.Option(metavar="NAME", help="A hub name or a folder. By default, one for the language.")
]
Epochs = Annotated[int | None, typer.Option(min=2, help="By default, chosen by the amount of text.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same model.")]
Device = Annotated[Literal["auto", "cpu", "cuda"], typer.Option(help="auto is CUDA if there is a GPU.")]

train = typer.Typer()
models = typer.Typer(help="List the trained models, and choose which serve.")

_SUMMARIES: dict[Job, str] = {
    "extractor": 'Learn to find spans, from JSON Lines of {"text", "entities": [{"start", "end", "label"}]}.',
    "classifier": "Learn the fault categories, from a table with the columns text and label.",
    "roles": "Learn the roles of clauses, from a table with the columns text and label.",
}


@train.callback(invoke_without_command=True)
def train_from_log(
    context: typer.Context, encoder: Encoder = None, epochs: Epochs = None, seed: Seed = 0, device: Device = "auto"
) -> None:
    """Train every model from the imported log and readings, with no labels; or, with a command, just one."""
    if context.invoked_subcommand:
        if (encoder, epochs, seed, device) != (None, None, 0, "auto"):
            raise UserError(f"Put the options after the command: faultbot train {context.invoked_subcommand} ...")
        return
    from bot.learning.training import LogTooSmall, train_site
    from bot.opening import open_site
    from bot.settings import Settings
    from nlu_models.training.recipe import Recipe

    has_forecasts = _train_forecasts(seed)
    try:
        with open_site(Settings()) as site, _training_progress() as progress:
            decisions = train_site(site, Recipe(encoder, epochs, seed, device), progress)
    except LogTooSmall as error:
        if not has_forecasts:
            raise
        print(f"No text model was trained. {error}")
        return
    print("Judged on the latest cases, by the mean reciprocal rank of the right cause:")
    print(*map(_decision_line, decisions), sep="\n")
    _print_serving(site.registry)


@train.command()
def forecasts(seed: Seed = 0) -> None:
    """Learn to forecast, from the readings and the log's faults."""
    if not _train_forecasts(seed):
        raise UserError("Nothing was trained. Add readings with: faultbot readings import FILE")


def _train_forecasts(seed: int) -> bool:
    """False where there are too few readings."""
    from bot.cli.progress import in_percent, show_progress
    from bot.opening import open_site
    from bot.readings.store import Readings
    from bot.settings import Settings

    settings = Settings()
    if not Readings(settings.home).sources():
        return False
    from bot.watch.training import train_site_forecasts

    with open_site(settings) as site, show_progress() as progress:
        trials = train_site_forecasts(site, settings, in_percent(progress), seed)
    print(
        "Forecasts, judged on the latest readings by RMSE:" if trials else "Too few readings vary to train forecasts."
    )
    for trial in trials:
        scores = "; ".join(f"{error:.3g} {method}" for method, error in trial.rmse.items())
        print(printable(f"  {trial.asset} {trial.channel}: {trial.best} is best ({scores})"))
    return bool(trials)


def _decision_line(decision: Decision) -> str:
    pieces = [f"version {decision.version}"] if decision.version else []
    if trial := decision.trial:
        pieces.append(f"{trial.after.mean():.3f} with it, {trial.before.mean():.3f} without")
    verdict = "serves" if decision.serves else "does not serve" if trial else "not trained"
    return f"  {decision.model}: {verdict} ({'; '.join(filter(None, [*pieces, decision.remark]))})"


def _add_command(job: Job) -> None:
    @train.command(job, help=_SUMMARIES[job])
    def train_from_file(
        data: Annotated[Path, typer.Option(metavar="FILE", help="The labelled texts. A tenth is held back to judge.")],
        dev: Annotated[Path | None, typer.Option(metavar="FILE", help="More of them, only to report a score.")] = None,
        encoder: Encoder = None,
        epochs: Epochs = None,
        seed: Seed = 0,
        device: Device = "auto",
    ) -> None:
        from bot.cli.progress import in_percent
        from bot.labelled_data import read_categories, read_spans

        read = read_spans if job == "extractor" else read_categories
        examples, dev_examples = read(data), read(dev) if dev else []

        from nlu_models.training.recipe import Recipe
        from nlu_models.training.versions import beats, scores_to_beat, train_version

        registry = _registry()
        recipe = Recipe(encoder, epochs, seed, device, "dpcnn" if job == "roles" else "gru")
        with _training_progress() as progress:
            number = train_version(registry, examples, recipe, data.name, dev_examples, in_percent(progress))
        version = registry.version(number)
        print(f"Trained version {number}.")
        _print_figures("Held back", version.held_back)
        _print_figures(str(dev), version.dev)
        to_beat = scores_to_beat(registry, [job], examples)
        if rival := registry.serving().get(job):
            print(f"Version {rival}, which was serving, scores {to_beat[job]:.3f} on the same held-back texts.")
        elif job == "extractor":
            print(f"The rules score {to_beat[job]:.3f} on the same held-back texts.")
        if beats(version, to_beat):
            registry.serve(number)
            _rebuild_graph()
            print(f"Version {number} now serves. To undo that: faultbot models rollback")
        else:
            print(f"Version {number} is no better, and does not serve. To use it anyway: faultbot models use {number}")


for _job in _SUMMARIES:
    _add_command(_job)


@models.callback(invoke_without_command=True)
def list_models(
    context: typer.Context, as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False
) -> None:
    if context.invoked_subcommand:
        return
    registry = _registry()
    versions, serving = registry.versions(), registry.serving()
    if not versions and not as_json:
        print("No model has been trained. See: faultbot train --help")
    for number, version in versions.items():
        jobs = [job for job in version.jobs if serving.get(job) == number]
        if as_json:
            print(json_line({"version": number, "serving": jobs, **asdict(version)}))
            continue
        state = f"  SERVING as {' and '.join(jobs)}" if jobs else ""
        print(printable(f"{number}  {' and '.join(version.jobs)}  {version.trained_at}  from {version.source}{state}"))
        _print_figures("   held back", version.held_back)


@models.command()
def use(version: int) -> None:
    """Make this version serve, whatever its score."""
    registry = _registry()
    registry.serve(version)
    _rebuild_graph()
    _print_serving(registry)


@models.command()
def rollback() -> None:
    """Go back to the models that served before the last change."""
    registry = _registry()
    registry.roll_back()
    _rebuild_graph()
    _print_serving(registry)


def _registry() -> Registry:
    from bot.settings import Settings

    return Registry.in_home(Settings().home)


def _print_serving(registry: Registry) -> None:
    serving = ", ".join(f"version {number} as {job}" for job, number in registry.serving().items())
    print(f"Now serving: {serving or 'the rules, and no trained model'}.")


def _print_figures(title: str, figures: Figures) -> None:
    for measure, variants in figures.items():
        print(printable(f"{title}, {measure}: " + "; ".join(f"{value:.3f} {name}" for name, value in variants.items())))


def _rebuild_graph() -> None:
    """A running server follows the graph, and so takes up the models with it."""
    from bot.cli.progress import show_progress
    from bot.opening import open_site
    from bot.settings import Settings

    with open_site(Settings()) as site, show_progress() as progress:
        site.refresh(progress)


@contextmanager
def _training_progress() -> Iterator[Callable[[str, int, int], None]]:
    from bot.cli.progress import show_progress

    try:
        with show_progress() as progress:
            yield progress
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from the last saved epoch.", file=sys.stderr)
        raise
