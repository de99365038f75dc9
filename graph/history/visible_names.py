"""Names the groups of a ranking in the words of the selected cases alone.

A node is named after its commonest wording on the whole site, which may come from a workshop hidden from the asker.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from graph.building.phrases import unplaced
from graph.building.symptoms import fault_name
from graph.store.figures import Figures, NodeGrouping, Selection
from nlu_models.analyser import get_default_analyser
from nlu_models.annotation import Annotation

MAX_WORDINGS = 20  # analysed for one group


class VisibleNames:
    """For one report. A group keeps its first name, so that its rows in different periods match."""

    def __init__(self, figures: Figures) -> None:
        self._figures = figures
        self._names: dict[str, str] = {}

    def rename_groups(
        self, site_names: Mapping[str, str], selections: Iterable[Selection], by: NodeGrouping
    ) -> dict[str, str]:
        """Return a name for each key of `site_names`. It is empty where no case in `selections` words the group."""
        wordings: dict[str, Counter[str]] = defaultdict(Counter)
        for selection in selections:
            for key, text, case_count in self._figures.count_wordings(selection, by):
                wordings[key][text] += case_count
        for key, site_name in site_names.items():
            if key in wordings and key not in self._names:
                self._names[key] = _choose_name(key, site_name, wordings[key], by)
        return {key: self._names.get(key, "") for key in site_names}


def _choose_name(key: str, site_name: str, wordings: Counter[str], by: NodeGrouping) -> str:
    """Return `site_name` if these cases use it too, and otherwise their commonest name for the group."""
    if site_name in wordings:
        return site_name
    names: Counter[str] = Counter()
    for text in sorted(wordings, key=lambda text: (-wordings[text], text))[:MAX_WORDINGS]:
        names[next(_extract_names(_annotate(text), key, by))] += wordings[text]
    return site_name if site_name in names else max(names, key=names.__getitem__)


def _extract_names(annotation: Annotation, key: str, by: NodeGrouping) -> Iterator[str]:
    """Yield what one wording calls the group, the best match first."""
    terms = set(key.replace(":", " ").replace("+", " ").split())

    def count_shared_terms(*concepts: str) -> int:
        return len(terms.intersection(" ".join(concepts).split()))

    if by == "part":
        parts = (span for span in annotation.spans if span.label == "part")
        yield from (span.text for span in sorted(parts, key=lambda span: -count_shared_terms(*span.concepts)))
    elif by == "symptom":
        faults = sorted(
            (fault for fault in annotation.faults if not fault.negated),
            key=lambda fault: (
                -count_shared_terms(*fault.failure.concepts, *(fault.part.concepts if fault.part else ()))
            ),
        )
        yield from (unplaced(_annotate(fault_name(fault))) for fault in faults)
    yield unplaced(annotation)


@lru_cache(20_000)
def _annotate(text: str) -> Annotation:
    return get_default_analyser().annotate(text)
