"""What a site adds to the lexicon: names from its log, and the terms in its vocabulary.toml."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from nlu_models.errors import UserError
from nlu_models.normalise import fold

TermKind = Literal["part", "signal", "failure", "repair", "check", "abbreviation"]

_SECTIONS: dict[str, TermKind] = {
    "parts": "part",
    "signals": "signal",
    "failures": "failure",
    "repairs": "repair",
    "checks": "check",
    "abbreviations": "abbreviation",
}


@dataclass(frozen=True, slots=True)
class SiteTerm:
    """A name and its synonyms. For an abbreviation, the name is the full form and the synonyms are short for it."""

    kind: TermKind
    name: str
    synonyms: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Vocabulary:
    parts: frozenset[str] = frozenset()
    assets: Mapping[str, str] = field(default_factory=dict)  # each id or name as written, to the asset's id
    models: frozenset[str] = frozenset()
    codes: frozenset[str] = frozenset()
    terms: tuple[SiteTerm, ...] = ()


def read_site_terms(path: Path) -> tuple[SiteTerm, ...]:
    terms = []
    for section, entries in _read_toml(path).items():
        if section not in _SECTIONS or not isinstance(entries, dict):
            sections = ", ".join(f"[{name}]" for name in _SECTIONS)
            raise UserError(f'{path}: "{section}" is not a section. Put each term under one of {sections}.')
        terms += [_term(path, section, key, value) for key, value in entries.items()]
    _refuse_double_meanings(path, terms)
    return tuple(terms)


def _read_toml(path: Path) -> dict[str, object]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except FileNotFoundError:
        return {}
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from None
    except tomllib.TOMLDecodeError as error:
        raise UserError(
            f'{path}: {error}. Write each term once, as "name" = ["synonym", "synonym"], '
            "with straight quotes and plain commas."
        ) from None


def _term(path: Path, section: str, key: str, value: object) -> SiteTerm:
    where = f'{path}: "{key}" in [{section}]'
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise UserError(f'{where} needs words in quotes, such as "{key}" = ["another name"].')
    if not all(any(map(str.isalnum, name)) for name in (key, *names)):
        raise UserError(f'{where} has an empty name. A term without synonyms is written "name" = [].')
    if section != "abbreviations":
        return SiteTerm(_SECTIONS[section], key.strip(), tuple(name.strip() for name in names))
    if len(names) != 1:
        raise UserError(f'{where} needs exactly one full form, such as "gbx" = "gearbox".')
    return SiteTerm("abbreviation", names[0].strip(), (key.strip(),))


def _refuse_double_meanings(path: Path, terms: list[SiteTerm]) -> None:
    owners: dict[tuple[TermKind, str], SiteTerm] = {}
    for term in terms:
        for name in term.synonyms if term.kind == "abbreviation" else (term.name, *term.synonyms):
            owner = owners.setdefault((term.kind, fold(name)), term)
            if owner is not term:
                raise UserError(f'{path}: "{name}" stands for both "{owner.name}" and "{term.name}". Keep one.')
