"""ask, chat and extract."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path
from tempfile import gettempdir
from typing import TYPE_CHECKING, Annotated
from uuid import uuid4

import typer

from bot.cli.importing import Encoding
from bot.cli.terminal import from_arguments, json_line, printable, read_lines
from nlu_models.errors import UserError

if TYPE_CHECKING:
    from actions.reply import Attachment

Words = Annotated[list[str] | None, typer.Argument(metavar="TEXT", help="The message; quotes are optional.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Batch = Annotated[str | None, typer.Option(metavar="FILE", help="Read one message a line; - is standard input.")]
Now = Annotated[
    datetime | None,
    typer.Option(parser=datetime.fromisoformat, metavar="TIME", help="When it is asked, such as 2026-03-01T08:00."),
]
Files = Annotated[Path | None, typer.Option(metavar="DIR", help="Save charts and spreadsheets in this folder.")]


def ask(
    words: Words = None,
    as_json: AsJson = False,
    batch: Batch = None,
    encoding: Encoding = None,
    now: Now = None,
    files: Files = None,
) -> None:
    """Answer one message, or each line of a file as a new conversation."""
    from bot.dialogue import Dialogue
    from bot.opening import open_desks
    from bot.people import LOCAL
    from bot.settings import Settings

    messages, settings, reader = _messages(words, batch, encoding), Settings(), replace(LOCAL, writes=False)
    if now and now.tzinfo:
        now = now.astimezone(settings.zone).replace(tzinfo=None)
    with open_desks(settings) as desks:
        desks.site.advisor()  # a site that cannot be read is one error, not an apology on every line
        dialogue = Dialogue(desks)
        for message in messages:
            intent, reply, _ = dialogue.respond(message, {}, reader, now)
            paths = [_save(attachment, files) for attachment in reply.attachments] if files else []
            shown = printable("\n".join([reply.text, *paths]))
            if as_json:
                shown = json_line(
                    {"intent": intent, "text": reply.text, **reply.facts} | ({"files": paths} if paths else {})
                )
            elif batch:
                shown = " | ".join(line.strip() for line in shown.splitlines() if line)
            print(shown, flush=True)
            if reply.attachments and not (files or as_json or batch):
                print("Add --files DIR to get the chart or spreadsheet.", file=sys.stderr)


def chat(files: Files = None) -> None:
    """Hold a conversation in the terminal. Ctrl-D or "quit" ends it."""
    from bot.conversations import Conversations
    from bot.message import Message
    from bot.opening import open_desks
    from bot.people import TERMINAL
    from bot.settings import Settings

    settings, window = Settings(), uuid4().hex
    folder = files or Path(gettempdir(), f"faultbot-{window}")
    with open_desks(settings) as desks:
        conversations = Conversations(desks)

        def answer(text: str) -> None:
            reply = conversations.reply(Message(TERMINAL, TERMINAL, text, window=window))
            print(printable(reply.text), flush=True)
            for attachment in reply.attachments:
                print(printable(_save(attachment, folder)))
            print(flush=True)

        if sys.stdin.isatty():
            answer("你好" if settings.language == "zh" else "hello")
        for message in _typed_lines():
            if message.strip().lower() in ("quit", "exit", "退出"):
                break
            if message.strip():
                answer(message)


def extract(words: Words = None, as_json: AsJson = False, batch: Batch = None, encoding: Encoding = None) -> None:
    """Show the parts, failures, codes and faults found in a text."""
    from bot.extraction import extract_from, summarise
    from bot.opening import open_site
    from bot.settings import Settings

    messages, settings = _messages(words, batch, encoding), Settings()
    with open_site(settings) as site:
        for message in messages:
            found = extract_from(message, site.advisor())
            print(json_line(found) if as_json else printable(summarise(found)), flush=True)


def _save(attachment: Attachment, folder: Path) -> str:
    """Under a number that is still free, so that nothing is overwritten."""
    from actions.charts.drawing import content_of

    content, name = content_of(attachment), Path(attachment["name"])
    paths = (folder / f"{name.stem}-{number}{name.suffix}" for number in count(1))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (path := next(path for path in paths if not path.exists())).open("xb") as file:
            file.write(content)
    except OSError as error:
        raise UserError(f"Cannot save a file in {folder}: {error.strerror}.") from error
    return str(path)


def _messages(words: list[str] | None, batch: str | None, encoding: str | None) -> Iterable[str]:
    if words and batch is None:
        return [from_arguments(words)]
    if batch is not None and not words:
        return read_lines(batch, encoding)
    raise UserError('Give either a text, such as "the pump is leaking", or --batch FILE.')


def _typed_lines() -> Iterator[str]:
    if not sys.stdin.isatty():
        yield from read_lines("-")
        return
    with suppress(ImportError):
        import readline  # noqa: F401 - gives input() a history, and a backspace that erases a whole Chinese character
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield input("> ")
    print()
