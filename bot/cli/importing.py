"""The commands that add logs, list the imports and take one back."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.terminal import from_arguments, printable

Files = Annotated[list[Path], typer.Argument(help="CSV, TSV, XLSX, XLS, JSON Lines, TXT or DOCX.", readable=False)]
Corrections = Annotated[
    list[str] | None,
    typer.Option(
        "--map",
        metavar='"HEADER=FIELD"',
        help="Say what a column holds; 'ignore' for nothing, 'auto' to forget. Remembered for later files.",
    ),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the mapping and the report, and write nothing.")]
DateOrder = Annotated[Literal["dmy", "mdy", "ymd"] | None, typer.Option(help="How to read 01/02/2024.")]
Decimal = Annotated[Literal["point", "comma"] | None, typer.Option(help="The decimal mark, where 1.234 is unclear.")]
Encoding = Annotated[str | None, typer.Option(help="Of text files, such as gb18030, where it is detected wrongly.")]
AllRows = Annotated[bool, typer.Option("--all-rows", help="List every skipped or doubtful row, however many.")]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Apply rows even if they seem older than the stored ones.")
]
RemoveMissing = Annotated[
    bool, typer.Option("--remove-missing", help="Remove the stored cases that the report lists as missing.")
]


def import_logs(
    files: Files,
    corrections: Corrections = None,
    dry_run: DryRun = False,
    date_order: DateOrder = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    all_rows: AllRows = False,
    overwrite: Overwrite = False,
    remove_missing: RemoveMissing = False,
) -> None:
    """Add repair logs, written fault reports and fault-code tables. Importing again doubles nothing."""
    from bot.cli.import_report import report_lines
    from bot.cli.progress import show_progress
    from bot.opening import open_site
    from bot.routing.lessons import lessons_in
    from bot.settings import Settings
    from bot.stale_workshops import describe_stale_workshops
    from graph import import_attempts
    from graph.importing import ImportOptions, import_files, preview
    from graph.reading import corrections as kept
    from graph.reading.logs import ReadOptions, read_log

    settings = Settings()
    if not dry_run:
        with open_site(settings) as site:
            import_attempts.begin_attempt(site.store, [path.name for path in files])
    import_options = ImportOptions(overwrite, remove_missing)
    given = kept.parse_corrections(from_arguments([text]) for text in corrections or ())
    columns = kept.combined(kept.load_corrections(settings.home), given)
    options = ReadOptions(columns, encoding, date_order, decimal, settings.zone)
    with show_progress() as progress:
        logs = []
        for done, path in enumerate(files):
            progress("Reading", done, len(files))
            logs.append(read_log(path, options))
        kept.check_used(given, logs)
        with open_site(settings) as site:
            progress("Matching", 0, 1)
            with site.store.change() if dry_run else site.change(progress) as change:
                now = datetime.now(settings.zone).replace(tzinfo=None, microsecond=0)
                report = (
                    preview(change, logs, import_options)
                    if dry_run
                    else import_files(change, logs, now, import_options)
                )
                lines = list(report_lines(report, dry_run, all_rows, settings.work_types.get_preventive_flags()))
                is_saved = report.number is not None
                del logs, report  # the graph is built next, and needs the memory
            if is_saved:
                import_attempts.complete_attempt(site.store)
                lines += map(printable, describe_stale_workshops(site))
    if not dry_run:
        lessons_in(settings.home)  # now, so that the first answer need not wait for them
    for line in lines:
        print(line)
    if given and not dry_run:
        kept.remember_corrections(settings.home, given)
        print(printable(f"The corrections are kept in {settings.home / kept.FILE_NAME}."))


def list_imports() -> None:
    """List the imports, oldest first."""
    from bot.opening import open_site
    from bot.settings import Settings

    with open_site(Settings()) as site:
        records = site.store.imports()
    for record in records:
        counts = f"{record.added} added, {record.updated} updated" + (
            f", {record.removed} removed" if record.removed else ""
        )
        print(printable(f"{record.number:>3}  {record.time:%Y-%m-%d %H:%M}  {counts}  {', '.join(record.files)}"))
    if not records:
        print("Nothing has been imported yet. Start with: faultbot import FILE")


def undo_import(
    number: Annotated[int | None, typer.Argument(help="As 'faultbot imports' lists it. Default: the latest.")] = None,
) -> None:
    """Take an import back: remove what it added and restore what it updated or removed."""
    from bot.cli.progress import show_progress
    from bot.journal.cost_migration import migrate_recorded_costs
    from bot.opening import open_site
    from bot.settings import Settings
    from bot.stale_workshops import describe_stale_workshops
    from graph import import_attempts
    from graph.importing import undo

    with show_progress() as progress, open_site(Settings()) as site:
        with site.change(progress) as change:
            if number is None:
                import_attempts.check_latest_attempt_saved(site.store)
            record = undo(change, number)
        migrate_recorded_costs(site, force=True)
        notices = list(describe_stale_workshops(site))
    files, restored_count = ", ".join(record.files), record.updated + record.removed
    print(printable(f"Undid import {record.number} ({files}): {record.added} removed, {restored_count} restored."))
    for notice in notices:
        print(printable(notice))
