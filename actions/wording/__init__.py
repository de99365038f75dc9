"""Everything that the bot says in its own words, one file for each topic and language."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

Language = Literal["en", "zh"]


@dataclass(frozen=True, slots=True)
class Wording:
    language: Language
    phrases: dict[str, str]

    def say(self, phrase: str, **values: object) -> str:
        return self.phrases[phrase].format_map(values)

    def cases(self, count: int) -> str:
        return self.say("one_case" if count == 1 else "many_cases", count=count)


@cache
def wording(language: Language) -> Wording:
    topics = [tomllib.loads(path.read_text("utf-8")) for path in Path(__file__).parent.glob(f"*.{language}.toml")]
    return Wording(language, {name: text for phrases in topics for name, text in phrases.items()})
