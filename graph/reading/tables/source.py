"""A file's bytes: getting them, telling their format, and decoding them."""

import codecs
import io
import re
import zipfile
from itertools import islice
from pathlib import Path
from typing import Literal

import chardetng_py

from graph.reading.tables import limits
from graph.reading.tables.sheet import tidy
from nlu_models.errors import UserError

Format = Literal["text", "workbook", "document"]

SAVE_AS = "Save it as CSV, XLSX, XLS, JSON Lines, TXT or DOCX."
LOCKED = "it is protected by a password. Save a copy without one."

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",  # starts with BOM_UTF16_LE, so it comes first
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SAMPLE_LINE_COUNT = 1000
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_FOREIGN = {
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF8": "a picture",
    b"{\\rtf": "an RTF document",
    b"\x1f\x8b": "a compressed archive",
    b"Rar!": "a compressed archive",
    b"7z\xbc\xaf": "a compressed archive",
    b"SQLite format": "a database",
}


def read_bytes(path: Path) -> bytes:
    if path.is_dir():
        raise UserError(f"it is a folder. Name the files in it, as in {path / '*.csv'}")
    try:
        too_large = path.stat().st_size > limits.MOST_FILE_BYTES
        with path.open("rb") as file:
            # A pipe tells no size. A read sets aside all that it may take, so a file is given no bound.
            data = b"" if too_large else file.read(-1 if path.is_file() else limits.MOST_FILE_BYTES + 1)
    except FileNotFoundError:
        raise UserError("there is no such file. Check the name and the folder.") from None
    except OSError as error:
        raise UserError(f"it cannot be read ({error.strerror}).") from None
    if too_large or len(data) > limits.MOST_FILE_BYTES:
        raise UserError(f"it is over the limit of {limits.MOST_FILE_BYTES >> 20:,} MB. Split it into several files.")
    if not data:
        raise UserError("it is empty.")
    return data


def format_of(data: bytes) -> Format:
    """By content, since exports named .xls are often plain text."""
    if data.startswith(b"PK\x03\x04"):
        return _zipped_format(data)
    if data.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise UserError(LOCKED)
        if "WordDocument".encode("utf-16-le") in data:
            raise UserError("it is a Word 97 document. Save it as DOCX.")
        return "workbook"
    for start, kind in _FOREIGN.items():
        if data.startswith(start):
            raise UserError(f"it is {kind}. {SAVE_AS}")
    return "text"


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The tidied text, and the name of its encoding."""
    text, encoding = decode_verbatim(data, encoding)
    return tidy(text), encoding


def decode_verbatim(data: bytes, encoding: str | None) -> tuple[str, str]:
    """For a text that offsets will point into."""
    encoding = encoding or _detect_encoding(data)
    try:
        text = data.decode(encoding).rstrip("\x00\x1a")
    except LookupError:
        raise UserError(f'there is no encoding "{encoding}". Try utf-8, gb18030, big5 or cp1252.') from None
    except UnicodeError as error:
        line_number = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise UserError(
            f"it is not text in {encoding}: invalid byte at line {line_number}. Name the encoding with --encoding."
        ) from None
    if text.count("\x00") > 2 + len(text) // 500:
        raise UserError(
            f"it is not text, or it is UTF-16 without a byte order mark (pass --encoding utf-16-le). {SAVE_AS}"
        )
    return text, encoding.removesuffix("-sig")


def _detect_encoding(data: bytes) -> str:
    """Return the encoding that the byte order mark names, or else chardetng's result for the non-ASCII lines."""
    if encoding := next((name for mark, name in _BYTE_ORDER_MARKS.items() if data.startswith(mark)), None):
        return encoding
    sample = b"".join(islice((line for line in io.BytesIO(data) if not line.isascii()), _SAMPLE_LINE_COUNT))
    # A few cells are too little without a region. "sg" stands for both Chinese scripts, but would pair the
    # apostrophe of a Windows-1252 "won’t" with its "t", so it is given only if most non-ASCII bytes are adjacent.
    runs = re.findall(rb"[\x80-\xff]+", sample)
    region = b"sg" if sum(map(len, runs)) > 1.5 * len(runs) else b"uk"
    return str(chardetng_py.detect(sample, allow_utf8=True, tld=region)).lower()


def _zipped_format(data: bytes) -> Format:
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except zipfile.BadZipFile, NotImplementedError, ValueError:
        raise UserError("it is damaged or cut short. Save or copy it again.") from None
    unpacked = sum(member.file_size for member in members)
    if unpacked > min(limits.MOST_UNPACKED_BYTES, max(50 << 20, len(data) * limits.MOST_PACKING_RATIO)):
        raise UserError(f"it unpacks to {unpacked >> 20:,} MB, which is over the limit. Save the data as CSV.")
    names = {member.filename for member in members}
    if any(name.startswith("word/") for name in names):
        return "document"
    if "content.xml" in names or "xl/workbook.bin" in names:
        raise UserError(f"it is an OpenDocument or XLSB file. {SAVE_AS}")
    if any(name.startswith("xl/") for name in names):
        return "workbook"
    raise UserError("it is a ZIP archive, not a workbook or a document. Unpack it and name the files in it.")
