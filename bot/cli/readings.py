"""readings and subscriptions."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.importing import DateOrder, Decimal, Encoding
from bot.cli.subscriptions import subscriptions
from bot.cli.terminal import from_arguments, printable
from nlu_models.errors import UserError

if TYPE_CHECKING:
    from bot.settings import Settings
    from graph.site import Site

commands = typer.Typer()
readings = typer.Typer(help="Add, list and remove sensor readings.", no_args_is_help=True)
commands.add_typer(readings, name="readings")
commands.add_typer(subscriptions, name="subscriptions")

Columns = Annotated[
    list[str] | None,
    typer.Option("--map", metavar='"HEADER=ROLE"', help="Roles: time, asset, channel, value, reading, ignore."),
]


@readings.command("import")
def import_readings(
    files: Annotated[list[Path], typer.Argument(help="Wide or long: CSV, XLSX or JSON Lines.", readable=False)],
    asset: Annotated[str | None, typer.Option(help="For rows that name none. By default, the file's name.")] = None,
    columns: Columns = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the report, and write nothing.")] = False,
    date_order: DateOrder = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
) -> None:
    """Add readings from files. Importing again doubles nothing."""
    from bot.readings.importing import batch_from, report_lines
    from bot.watch.sensors import Sensors
    from bot.watch.subscriptions import Subscriptions
    from graph.reading.options import ReadOptions

    pairs = [from_arguments([text]).replace("＝", "=").rpartition("=") for text in columns or ()]
    if not all(header for header, _, _ in pairs):
        raise UserError('Write --map as "HEADER=ROLE", such as --map "Tag=channel".')
    with _opened() as (site, settings):
        roles = {header.strip(): role.strip().lower() for header, _, role in pairs}
        options = ReadOptions(roles, encoding, date_order, decimal, settings.zone)
        # All are read first, so that a bad file leaves nothing half done.
        read = [
            batch_from(path, options, asset and from_arguments([asset]), site, settings, time.time()) for path in files
        ]
        sensors = Sensors(site, settings)
        for path, (batch, remarks) in zip(files, read, strict=True):
            new = None if dry_run else batch.save()
            print(*map(printable, report_lines(path, batch, remarks, new, sensors)), sep="\n")
        if dry_run:
            print("This was a dry run: nothing was written.")
        elif not Subscriptions(site.store.ledger).all():
            print('Nobody is subscribed to warnings yet. Type "subscribe" to the bot, or see: faultbot subscriptions')


@readings.command("list")
def list_readings() -> None:
    """List the channels, with their signals and limits."""
    from bot.readings.listing import channel_lines

    with _opened() as (site, settings):
        print(*map(printable, channel_lines(site, settings)), sep="\n")


@readings.command()
def remove(
    asset: str, channel: Annotated[str | None, typer.Argument(help="By default, all of the asset's.")] = None
) -> None:
    """Delete a channel's readings for good, and end its warnings."""
    from bot.readings.store import Readings
    from bot.watch.sensors import Sensors

    with _opened() as (site, settings):
        sensors = Sensors(site, settings)
        id, name = sensors.asset(from_arguments([asset])).id, None if channel is None else from_arguments([channel])
        own = sensors.monitored[id].sources if id in sensors.monitored else ()
        stored_name = sensors.monitored[id].aliases.get(name or "") if own else None
        if not (chosen := [source for source in own if name is None or source.name == stored_name]):
            raise UserError(f"There are no readings of {id} {name or ''}".rstrip() + ". See: faultbot readings list")
        Readings(settings.home).remove(chosen, id)
    print(printable(f"Removed from {id}: {', '.join(dict.fromkeys(source.name for source in chosen))}"))


@contextmanager
def _opened() -> Iterator[tuple[Site, Settings]]:
    from bot.opening import open_site
    from bot.settings import Settings

    settings = Settings()
    with open_site(settings) as site:
        yield site, settings
