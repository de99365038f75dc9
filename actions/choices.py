"""Buttons and numbered choices."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from actions.reply import Button, Reply
from actions.turn import Turn
from nlu_models.normalise import fold


def button(turn: Turn, name: str, **values: object) -> Button:
    return Button(title=turn.words.say(f"{name}_title", **values), payload=turn.words.say(f"{name}_payload", **values))


def offer(turn: Turn, intent: str, lead: str, choices: Sequence[Button]) -> Reply:
    """Typing a number then runs the intent's action on that choice's payload, as if the payload had been typed."""
    turn.expect(intent, choices=[c["payload"] for c in choices], titles=[c["title"] for c in choices])
    lines = [f"{number}. {choice['title']}" for number, choice in enumerate(choices, 1)]
    buttons = [Button(title=choice["title"], payload=str(number)) for number, choice in enumerate(choices, 1)]
    return Reply("\n".join([lead, *lines]), turn.words.language, buttons=buttons)


def choice_named(text: str, asked: Mapping[str, Any]) -> int | None:
    """The number of the one choice that the text is the start of: "vm02" for "VM-02 Lathe"."""
    titles, said = asked.get("titles", ()), _bare(text) if "titles" in asked else ""
    fitting = [number for number, title in enumerate(titles, 1) if len(said) > 2 and _bare(title).startswith(said)]
    return fitting[0] if len(fitting) == 1 else None


def _bare(text: str) -> str:
    return re.sub(r"\W", "", fold(text))
