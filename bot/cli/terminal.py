"""Text on its way to and from a terminal or a pipe."""

import io
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO

from nlu_models.errors import UserError

# Escape sequences in a log could rewrite the screen, and direction overrides could disguise a case id.
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_MOST_BYTES = 1 << 16  # of one line; far more than a message may hold


def use_utf8() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def from_arguments(words: list[str]) -> str:
    """Python decodes arguments by the locale, which in a bare container may be ASCII."""
    text = " ".join(words)
    try:
        text.encode()
    except UnicodeEncodeError:
        return os.fsencode(text).decode(errors="replace")
    return text


def printable(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def json_line(fields: Mapping[str, object]) -> str:
    """JSON allows U+2028 and U+0085 in a string, but many readers take them for the end of the line."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(fields, ensure_ascii=False))


def read_lines(source: str, encoding: str | None = None) -> Iterable[str]:
    """The lines of a file, or of standard input for "-". Only \\n ends a line."""
    path = Path(source)
    if source != "-" and path.is_file():
        return _saved_lines(path, encoding) if path.stat().st_size else ()
    if encoding:
        raise UserError("--encoding is for a saved file. A pipe is read as UTF-8.")
    return _arriving_lines(source)


def _saved_lines(path: Path, encoding: str | None) -> list[str]:
    from graph.reading.tables.source import decode_verbatim, format_of, read_bytes

    try:
        data = read_bytes(path)
        if format_of(data) != "text":
            raise UserError("it is a workbook or a document. Save it as text, one message a line.")
        text, _ = decode_verbatim(data, encoding)
    except UserError as error:
        raise UserError(f"Cannot read {path}: {error}") from None
    return [line.removesuffix("\r") for line in text.removeprefix("\ufeff").removesuffix("\n").split("\n")]


def _arriving_lines(source: str) -> Iterator[str]:
    """A line is answered before the next is written, so there is no whole to detect an encoding from."""
    with _open(source) as stream:
        encoding = "utf-8-sig"
        while line := stream.readline(_MOST_BYTES):
            rest = line
            while rest and not rest.endswith(b"\n"):
                rest = stream.readline(_MOST_BYTES)
            yield line.decode(encoding, errors="replace").removesuffix("\n").removesuffix("\r")
            encoding = "utf-8"


def _open(source: str) -> AbstractContextManager[IO[bytes]]:
    try:
        return nullcontext(sys.stdin.buffer) if source == "-" else Path(source).open("rb")
    except OSError as error:
        raise UserError(f"Cannot read {source}: {error.strerror}.") from error
