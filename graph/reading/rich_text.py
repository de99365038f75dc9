"""Maximo exports its long descriptions as HTML, and marks them so. Any other cell's angle brackets are its text."""

import html
import re

from graph.reading.tables.sheet import tidy

_MARK = "<!-- RICH TEXT -->"
_LINE_END = re.compile(r"(?i)<(?:br|/?p|/?div|/li|/tr)\b[^<>]*>")
_TAG = re.compile(r"<[/!a-zA-Z][^<>]*>")


def without_markup(cell: str) -> str:
    if _MARK not in cell:
        return cell
    text = tidy(html.unescape(_TAG.sub("", _LINE_END.sub("\n", cell))))
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))
