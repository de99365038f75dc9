"""A graph's stamp says how it was built and from what, so that a stale one is never used."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import nlu_models
from graph.building.curating import Curation
from graph.case import Code, StoredCase
from graph.digests import digest, digest_of_files
from nlu_models.serving.registry import Job
from nlu_models.vocabulary import SiteTerm


@dataclass(frozen=True, slots=True)
class Recipe:
    """All that decides how cases are read, besides the program itself."""

    terms: tuple[SiteTerm, ...]
    versions: Mapping[Job, int]  # of the trained models
    curations: tuple[Curation, ...]

    def made(self, stamp: str) -> bool:
        return stamp.startswith(self._digest())

    def stamp(self, cases: Iterable[StoredCase], codes: Iterable[Code]) -> str:
        return f"{self._digest()}-{digest((stored.number, stored.case) for stored in cases)}-{digest(codes)}"

    def amended_stamp(self, stamp: str, written: Iterable[StoredCase], removed: Iterable[int]) -> str:
        return f"{self._digest()}-{digest([stamp, *written, *removed])}"

    def _digest(self) -> str:
        return digest([program(), self.terms, sorted(self.versions.items()), self.curations])


@cache
def program() -> str:
    """Changes with any upgrade that could read a case differently."""
    return digest_of_files(Path(__file__).parent, Path(nlu_models.__file__).parent)
