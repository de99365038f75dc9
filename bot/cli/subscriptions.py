"""subscriptions: for chats that cannot type, and for an administrator's overview."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.cli.terminal import from_arguments, printable
from nlu_models.errors import UserError

if TYPE_CHECKING:
    from actions.warnings.items import Place
    from bot.desks import Desks
    from bot.watch.subscriptions import Subscriptions

subscriptions = typer.Typer(help="Choose which chats get warnings.", no_args_is_help=True)

Chat = Annotated[str, typer.Argument(help="wecom-webhook:NAME, slack:CHANNEL_ID, or a person's id.")]
Places = Annotated[list[str] | None, typer.Argument(help="Assets or workshops. By default, all.")]

_GROUP = re.compile(r"wecom-webhook:.+|wecom-(?:robot|app):group/.+|slack:[CG][0-9A-Z]+")


@subscriptions.command()
def add(
    chat: Chat,
    places: Places = None,
    language: Annotated[Literal["en", "zh"] | None, typer.Option(help="By default, the site's.")] = None,
) -> None:
    """Send warnings to a chat. Everyone in it will see them."""
    from bot.message import Message
    from bot.people import OWNER, TERMINAL, full_id

    with _opened() as (desks, kept):
        chat, groups = _chat(chat), desks.settings.wecom_webhook.groups
        if chat.startswith("wecom-webhook:") and chat.partition(":")[2] not in groups:
            raise UserError(f"The setting wecom_webhook.groups has no such name. It has: {', '.join(groups) or 'none'}")
        is_group = bool(_GROUP.fullmatch(chat))
        chat = chat if is_group or chat == OWNER else full_id(chat)
        # A person's subscription goes by their own rights.
        asker = desks.people.asker(Message(TERMINAL if is_group else chat, chat, ""))
        if chat.startswith("web:") and chat not in (OWNER, *(person.id for person in desks.people.all())):
            raise UserError(f"There is nobody called {chat}. Write a group as wecom-webhook:NAME or slack:CHANNEL_ID.")
        chosen = _places(desks, places)
        desks.open(asker, desks.now()).watch.subscribe(chosen, language or desks.settings.language)
        print(*_lines(kept, chat), sep="\n")


@subscriptions.command()
def remove(chat: Chat, places: Places = None) -> None:
    """Stop sending warnings to a chat."""
    from nlu_models.normalise import fold

    with _opened() as (_, kept):
        chat, names = _chat(chat), {fold(from_arguments([name])) for name in places or ()}
        gone = [each for each in kept.of(chat) if not names or fold(each.place.name or "all") in names]
        if not gone:
            raise UserError(f"{chat} has no such subscription. See: faultbot subscriptions list")
        kept.remove(chat, gone)
        print(*_lines(kept, chat) or [printable(f"{chat} gets no warnings now.")], sep="\n")


@subscriptions.command("list")
def list_subscriptions() -> None:
    """List them all, those made in chat included."""
    with _opened() as (_, kept):
        print(*_lines(kept) or ["Nobody is subscribed."], sep="\n")


def _chat(typed: str) -> str:
    chat = from_arguments([typed]).strip()
    return chat.lower() if chat.startswith("wecom-webhook:") else chat


def _places(desks: Desks, typed: list[str] | None) -> list[Place]:
    from actions.warnings.items import EVERYWHERE, Place
    from bot.watch.sensors import Sensors
    from nlu_models.normalise import fold

    sensors, directory, places = Sensors(desks.site, desks.settings), desks.site.advisor().directory, []
    for name in (from_arguments([name]).strip() for name in typed or ["all"]):
        asset = sensors.asset(name)
        if workshops := [Place("workshop", each) for each in directory.workshops if fold(each) == fold(name)]:
            places += workshops
        elif sensors.is_logged(asset) or asset.id in sensors.monitored:
            places.append(Place("asset", asset.id))
        elif name == "all":
            places.append(EVERYWHERE)
        else:
            raise UserError(
                f"{name!r} is no asset or workshop. The workshops: {', '.join(directory.workshops) or 'none'}"
            )
    return places


def _lines(kept: Subscriptions, chat: str | None = None) -> list[str]:
    return [
        printable(f"{each.chat}: {each.place.name or 'all'}, in {each.language}, by {each.by}")
        + ("" if kept.holder(each) else ", who no longer has the role for it")
        for each in (kept.of(chat) if chat else kept.all())
    ]


@contextmanager
def _opened() -> Iterator[tuple[Desks, Subscriptions]]:
    from actions.refusal import Refused
    from bot.opening import open_desks
    from bot.settings import Settings
    from bot.watch.subscriptions import Subscriptions

    with open_desks(Settings()) as desks:
        try:
            yield desks, Subscriptions(desks.site.store.ledger)
        except Refused as refusal:
            raise UserError("That person's role does not allow it. See: faultbot people list") from refusal
