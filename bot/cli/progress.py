"""Progress on standard error: a bar on a terminal, and one line for each stage elsewhere."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn


@contextmanager
def show_progress() -> Iterator[Callable[[str, int, int], None]]:
    """Gives a function of the stage, how much of it is done, and how much there is."""
    on_terminal = sys.stderr.isatty()
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("")
    current = ""

    def show(stage: str, done: int, total: int) -> None:
        nonlocal current
        if stage != current:
            bar.reset(task, description=stage)
            if not on_terminal:
                print(f"{stage}...", file=sys.stderr, flush=True)
        bar.update(task, completed=done, total=max(total, 1))
        current = stage

    if on_terminal:
        with bar:
            yield show
    else:
        yield show


def in_percent(progress: Callable[[str, int, int], None]) -> Callable[[str, float], None]:
    """For a job that reports the share of a stage that is done."""
    return lambda stage, share: progress(stage, round(100 * share), 100)
