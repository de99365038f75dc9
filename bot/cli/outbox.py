"""outbox: messages that wait or have failed."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.terminal import printable
from nlu_models.errors import UserError

if TYPE_CHECKING:
    from bot.delivery.failures import Failure, Failures

commands = typer.Typer()
outbox = typer.Typer()
commands.add_typer(outbox, name="outbox")

Numbers = Annotated[list[int] | None, typer.Argument(help="As `faultbot outbox` lists them.", show_default=False)]
Every = Annotated[bool, typer.Option("--all", help="Every failed message.")]

_SHOWN_CHARACTERS = 70


@outbox.callback(invoke_without_command=True)
def show(context: typer.Context) -> None:
    """List the chat messages that could not be sent, or send them again."""
    if not context.invoked_subcommand:
        list_failures()


@outbox.command("list")
def list_failures() -> None:
    """Count the messages that wait, and list those that failed."""
    from bot.delivery.failures import Failures
    from bot.delivery.letter import INCOMING
    from bot.opening import open_state
    from bot.settings import Settings

    settings = Settings()
    with closing(open_state(settings)) as state:
        lengths, failures = state.queues.lengths(), Failures(state).all()
    for queue, length in sorted(lengths.items()):
        step = "answered" if queue.startswith(INCOMING) else "sent"
        print(printable(f"{queue.partition(':')[2]}: {length:,} waiting to be {step}"))
    for failure in failures:
        letter = failure.letter
        posted = datetime.fromtimestamp(letter.posted, settings.zone)
        text = " ".join(letter.reply["text"].split())
        print(printable(f"{failure.number}  {posted:%Y-%m-%d %H:%M}  to {failure.chat}"))
        print(printable(f"    {text[:_SHOWN_CHARACTERS]}{'…' if len(text) > _SHOWN_CHARACTERS else ''}"))
        print(printable(f"    Failed: {letter.reason}"))
    if failures:
        print(f"{len(failures):,} failed. Once the cause is mended: faultbot outbox resend NUMBER... or --all")
    else:
        print("No message has failed.")


@outbox.command()
def resend(numbers: Numbers = None, every: Every = False) -> None:
    """Send failed messages again."""
    with _choosing(numbers, every) as (failures, chosen):
        for failure in chosen:
            failures.resend(failure)
    print(f"{len(chosen):,} back in the outbox, for `faultbot serve` to send.")


@outbox.command()
def drop(numbers: Numbers = None, every: Every = False) -> None:
    """Forget failed messages."""
    with _choosing(numbers, every) as (failures, chosen):
        for failure in chosen:
            failures.drop(failure)
    print(f"{len(chosen):,} dropped.")


@contextmanager
def _choosing(numbers: list[int] | None, every: bool) -> Iterator[tuple[Failures, list[Failure]]]:
    from bot.delivery.failures import Failures
    from bot.opening import open_state
    from bot.settings import Settings

    if bool(numbers) == every:
        raise UserError("Give either the numbers that `faultbot outbox` lists, or --all.")
    with closing(open_state(Settings())) as state:
        failures = Failures(state)
        chosen = [failure for failure in failures.all() if not numbers or failure.number in numbers]
        if unknown := set(numbers or ()) - {failure.number for failure in chosen}:
            raise UserError(f"No failed message is numbered {min(unknown)}, so nothing was done. See: faultbot outbox")
        yield failures, chosen
