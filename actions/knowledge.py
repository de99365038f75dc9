"""What the actions need to know about a site. The bot hands it to them."""

from collections.abc import Sequence
from typing import Protocol

from graph.answer import Answer, CodeReport, Diagnosis
from graph.assets import Mention
from graph.case import Code, StoredCase
from graph.directory import Directory
from graph.model import Evidence
from graph.narrowing import NOTHING_TOLD, Told
from nlu_models.annotation import Annotation


class Knowledge(Protocol):
    def case_count(self) -> int: ...

    def directory(self) -> Directory: ...

    def assets_in(self, text: str) -> list[Mention]: ...

    def annotate(self, text: str) -> Annotation: ...

    def diagnose(self, text: str, told: Told = NOTHING_TOLD) -> Diagnosis: ...

    def repairs(self, text: str) -> tuple[Answer, ...]: ...

    def code(self, code: str) -> CodeReport: ...

    def code_meanings(self, code: str) -> list[Code]: ...

    def evidence(self, cause: str, most: int) -> tuple[Evidence, Evidence] | None:
        """The commonest symptoms of the cause with this key, and its commonest repairs."""

    def has_happened_on(self, cause: str, asset: str) -> bool:
        """Whether that cause has a case on this asset, or on one of its kind. True if the log cannot tell."""

    def predicted_category(self, case: int) -> str | None: ...

    def cases(self, numbers: Sequence[int]) -> list[StoredCase]: ...

    def cases_labelled(self, label: str) -> list[StoredCase]: ...

    def is_like_a_case_id(self, label: str) -> bool:
        """By its shape alone, so it says nothing of whether the case exists."""
