"""Slack's markup: taken out of what comes in, and kept out of what goes out."""

import re
from collections.abc import Collection

from bot.channels.slack.shortcodes import replace_shortcodes

_GAP = "\u200b"  # of no width
_CONTROL = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_STYLE = re.compile(r"(?<![0-9A-Za-z])(```|[*_~`])(?=\S)((?:(?!\1).)+)(?<=\S)\1(?![0-9A-Za-z])", re.DOTALL)
# Slack's apps make a link of whatever looks like an address, even in plain text.
_INSIDE_ADDRESS = re.compile(r"(?<=:)(?=//)|(?<=[\w-]\.)(?=[A-Za-z]{2})|(?<=@)(?=\w)|(?<=<)(?=[!@#])")


def typed(text: str, bot_user: str, emoji_names: Collection[str] | None = None) -> str:
    """What the person saw in the message box, less the mention that called the bot."""
    text = re.sub(rf" ?<@{re.escape(bot_user)}(?:\|[^<>]*)?>(?:[,：，]|:(?![\w+'-]+:(?![0-9A-Za-z])))?", "", text)
    text = _STYLE.sub(r"\2", replace_shortcodes(_CONTROL.sub(_shown, text), emoji_names))
    text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    return text.replace(_GAP, "").replace("\xa0", " ").strip()


def inert(text: str) -> str:
    """For a place where Slack reads no markup."""
    return _INSIDE_ADDRESS.sub(_GAP, text)


def escaped(text: str) -> str:
    """For a place where Slack reads <…> as a mention or a link."""
    return inert(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _shown(control: re.Match[str]) -> str:
    target, label = control[1], control[2]
    if target.startswith(("@", "#")):
        return target[0] + (label or target[1:])
    if target.startswith("!"):
        return label or f"@{target[1:]}"
    return label or target.removeprefix("mailto:").removeprefix("tel:")
