"""duplicates: repairs recorded in chat that may repeat another case."""

from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.terminal import from_arguments, printable
from nlu_models.errors import UserError

if TYPE_CHECKING:
    from graph.case import Case

commands = typer.Typer()
duplicate_commands = typer.Typer(invoke_without_command=True)
commands.add_typer(duplicate_commands, name="duplicates")

RecordId = Annotated[str, typer.Argument(help="The repair recorded in chat, such as CHAT-12.")]
OrderId = Annotated[str, typer.Argument(help="The other case, as 'faultbot duplicates' lists it.")]


@duplicate_commands.callback()
def list_pairs(context: typer.Context) -> None:
    """List the repairs recorded in chat that may be the same job as a work order or another record."""
    if context.invoked_subcommand:
        return
    from bot.opening import open_site
    from bot.settings import Settings
    from graph.recording import list_possible_duplicates

    with open_site(Settings()) as site:
        pairs = list_possible_duplicates(site.store)
    for pair in pairs:
        print(_format_case(pair.record.case), _format_case(pair.order.case), "", sep="\n")
    if pairs:
        print("Both cases of each pair count. Run 'faultbot duplicates merge' or 'separate' with their two ids.")
    else:
        print("There are no possible duplicates.")


@duplicate_commands.command("merge")
def merge_pair(record: RecordId, order: OrderId) -> None:
    """Count a recorded repair and another case as one job."""
    print(f"{_resolve_pair(record, order, is_same_job=True)} are now one case.")


@duplicate_commands.command("separate")
def separate_pair(record: RecordId, order: OrderId) -> None:
    """Count a recorded repair and another case as two jobs, even if they were merged."""
    print(f"{_resolve_pair(record, order, is_same_job=False)} are two cases, and will not be listed again.")


def _resolve_pair(record_id: str, order_label: str, is_same_job: bool) -> str:
    """Return the labels of the pair, for the confirmation."""
    from bot.opening import open_site
    from bot.settings import Settings
    from graph.recording import resolve_pair

    record_id, order_label = record_id.upper(), from_arguments([order_label])
    with open_site(Settings()) as site:
        pair = resolve_pair(site, record_id, order_label, is_same_job)
    if not pair:
        raise UserError(f"{record_id} and {order_label} are not a pair. 'faultbot duplicates' lists the pairs.")
    return printable(f"{pair.record.case.label} and {pair.order.case.label}")


def _format_case(case: Case) -> str:
    cells = (
        case.label,
        case.reported and f"{case.reported:%Y-%m-%d %H:%M}".removesuffix(" 00:00"),
        case.asset_id,
        *(" ".join(text.split())[:80] for text in (case.symptom, case.cause, case.repair, case.narrative)),
        case.downtime_hours and f"{case.downtime_hours:g} h",
        case.cost and f"cost {case.cost:,.2f}",
    )
    return printable(" | ".join(str(cell) for cell in cells if cell))
