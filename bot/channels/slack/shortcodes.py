"""Slack sends every emoji as a shortcode such as :white_check_mark:, which would be read as English words."""

import re
from collections.abc import Collection, Iterator

from emoji import emojize

_SHORTCODES = re.compile(r"(?::[\w+'-]{1,100}:)+")
_SKIN_TONE = re.compile(r"skin-tone-[2-6]")
_ASCII_WORD = re.compile(r"[0-9A-Za-z]")
_CUSTOM_NAME = re.compile(r"[^\W\dA-Z]{2}[^A-Z]*")  # not a code such as E305 or f0001
_MULTIWORD_NAME = re.compile(r"[a-z]{2,}(?:[_-][a-z0-9]+)+")


def find_emoji_names(blocks: object) -> Iterator[str]:
    """Yield the names that a message's rich text blocks mark as emoji."""
    if isinstance(blocks, dict):
        if blocks.get("type") == "emoji":
            yield blocks.get("name", "")
        blocks = blocks.get("elements")
    if isinstance(blocks, list):
        for block in blocks:
            yield from find_emoji_names(block)


def replace_shortcodes(text: str, emoji_names: Collection[str] | None) -> str:
    """Convert standard emoji to Unicode, and remove skin tones and custom emoji.

    `emoji_names` is None for a message without blocks. The adjacent characters then tell an emoji from a part of a
    time or a code, such as 10:30:45 or DB1:x:3.
    """

    def replace_run(run: re.Match[str]) -> str:
        before, after = text[run.start() - 1 : run.start()], text[run.end() : run.end() + 1]
        names = [name for name in run[0][1:-1].split("::") if not _SKIN_TONE.fullmatch(name)]
        if emoji_names is not None:
            is_emoji = [name in emoji_names for name in names]
        else:
            is_emoji = [_is_probable_emoji(name, before, after) for name in names]
        return "".join(
            (_lookup_emoji(name) or " ") if converts else f":{name}:"
            for name, converts in zip(names, is_emoji, strict=True)
        )

    return _SHORTCODES.sub(replace_run, text)


def _lookup_emoji(name: str) -> str | None:
    for spelling in (name, name.replace("-", "_")):
        if (character := emojize(f":{spelling}:", language="alias")) != f":{spelling}:":
            return character if name == name.lower() else None
    return None


def _is_probable_emoji(name: str, before: str, after: str) -> bool:
    is_standard = _lookup_emoji(name) is not None
    if not before.strip() and not after.strip():
        return is_standard or bool(_CUSTOM_NAME.fullmatch(name))
    adjacent_word_count = len(_ASCII_WORD.findall(before + after))
    if not is_standard:
        return adjacent_word_count < 2 and bool(_MULTIWORD_NAME.fullmatch(name))
    if "_" in name or name in ("+1", "-1"):
        return adjacent_word_count < 2 or "_" in name
    return not name.isdecimal() and (adjacent_word_count == 0 or (adjacent_word_count == 1 and len(name) > 2))
