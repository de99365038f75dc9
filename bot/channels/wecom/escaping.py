"""Keeps text as text. WeCom has no escape that all its clients honour, so signs give way to look-alikes."""

import re

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_TAGS_AND_MENTIONS = re.compile(r"[<>@]|&(?=#?\w+;)|:(?=//)")
# Clients make a link of anything like a host's name or address.
_HOST_DOT = re.compile(r"(?<=[\w-])\.(?=[A-Za-z]{2})")
_IP_ADDRESS = re.compile(r"(?<!\d)\d{1,3}(?:\.\d{1,3}){3,}")
_DOT = "\u2024"
_INLINE = re.compile(r"[*`~|\[\]\\]|\$(?=.*\$)|(?<![A-Za-z0-9])_|_(?=_)")  # within a word, _ opens nothing
_BLOCK = re.compile(r"^(?:#|[-+](?=\s|$)|[-=](?=[-=\s]*$))", re.MULTILINE)
_INDENT = re.compile(r"^ +", re.MULTILINE)


def plain(text: str) -> str:
    """For text messages and cards."""
    text = _TAGS_AND_MENTIONS.sub(_full_width, _CONTROLS.sub(" ", text))
    return _IP_ADDRESS.sub(lambda found: found[0].replace(".", _DOT), _HOST_DOT.sub(_DOT, text))


def inline(text: str) -> str:
    """For markdown, with `blocks`."""
    return _INLINE.sub(_full_width, _INDENT.sub("", plain(text)))


def blocks(text: str) -> str:
    """Disarms the signs that count at the start of a line, which is known only once a text has been split."""
    return _BLOCK.sub(_full_width, text)


def _full_width(found: re.Match[str]) -> str:
    return chr(ord(found[0]) + 0xFEE0)
