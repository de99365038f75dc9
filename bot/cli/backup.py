"""backup and restore."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.terminal import printable

if TYPE_CHECKING:
    from bot.backup.layout import Manifest

commands = typer.Typer()


@commands.command()
def backup(file: Annotated[Path, typer.Argument(help="Such as site.zip. An earlier backup is replaced.")]) -> None:
    """Save the whole site in one file, without its secrets. The bot can keep running."""
    from bot.backup.saving import back_up
    from bot.cli.progress import show_progress
    from bot.opening import open_site
    from bot.settings import Settings

    settings = Settings()
    with show_progress() as progress, open_site(settings) as site:
        manifest = back_up(site, settings, file, progress)
    print(printable(f"Saved {_held(manifest)} in {file} ({max(0.1, file.stat().st_size / 1e6):,.1f} MB)."))
    print("The server's token, passwords and chat credentials are not in it. Keep a copy of those elsewhere.")


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(help="Made by 'faultbot backup', from either store.")],
    replace: Annotated[bool, typer.Option("--replace", help="Lose what this site holds now.")] = False,
    with_access: Annotated[
        bool, typer.Option("--with-access", help="Take the backup's roles and tokens, even any revoked since.")
    ] = False,
) -> None:
    """Make this site what a backup holds. The bot can keep running."""
    from bot.backup import restoring
    from bot.backup.archive import Archive
    from bot.cli.progress import show_progress
    from bot.journal.cost_migration import migrate_recorded_costs
    from bot.opening import open_site
    from bot.settings import Settings

    settings = Settings()
    with closing(Archive(file)) as archive, show_progress() as progress, open_site(settings) as site:
        access = restoring.restore(archive, site.store, settings.home, replace, progress, with_access)
        migrate_recorded_costs(site)
    manifest, store = archive.manifest, "Neo4j" if settings.neo4j.uri else "SQLite"
    print(f"Restored {_held(manifest)} to {store}, as of {manifest.made:%Y-%m-%d %H:%M}.")
    for person_ids, message in (
        (access.restored_roles, "Roles are as of the backup. Remove anyone who has left since"),
        (access.skipped_roles, "These people were removed or changed since the backup, and stay as they are now"),
        (access.skipped_tokens, "These tokens were not restored; 'faultbot people token ID' gives a new one"),
    ):
        if person_ids:
            print(printable(f"{message}: {', '.join(person_ids)}"))
    if note := manifest.settings.offer(settings):
        print(printable(note))


def _held(manifest: Manifest) -> str:
    others = sorted({name.partition("/")[0] for name in manifest.files})
    return f"{manifest.cases:,} case{'s' * (manifest.cases != 1)}" + (f" (with {', '.join(others)})" if others else "")
