"""Reads the conversation from Rasa's own files, in bot/conversation/."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

FOLDER = Path(__file__).parent / "conversation"
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(frozen=True, slots=True)
class Conversation:
    domain: dict[str, Any]
    rules: dict[str, str]  # intent: action


@cache
def read_conversation() -> Conversation:
    rules = {}
    for rule in (rule for file in _read("data/rules") for rule in file["rules"]):
        heard, done = rule["steps"]
        rules[heard["intent"]] = done["action"]
    topics = _read("domain")
    domain = {
        "intents": [intent for topic in topics for intent in topic.get("intents", ())],
        "actions": [action for topic in topics for action in topic.get("actions", ())],
        "slots": {name: slot for topic in topics for name, slot in topic.get("slots", {}).items()},
    }
    return Conversation(domain, rules)


def read_examples() -> list[tuple[str, str]]:
    """(text, intent)"""
    return [
        (line.removeprefix("- "), block["intent"])
        for file in _read("data/nlu")
        for block in file["nlu"]
        for line in block["examples"].splitlines()
    ]


def _read(folder: str) -> list[Any]:
    return [yaml.load(path.read_text("utf-8"), _LOADER) for path in sorted((FOLDER / folder).glob("*.yml"))]
