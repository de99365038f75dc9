"""Brings the graph and its index into step with a change of the cases: by amending them, or by a whole build."""

from dataclasses import dataclass
from pathlib import Path

from graph.archive import load_archive
from graph.building.amending import Amender
from graph.building.build import Builder
from graph.building.progress import Progress
from graph.bulk import without_collection
from graph.edits import Edits
from graph.index import Index, Workings
from graph.index_file import index_path, save_index
from graph.learned.models import load_models
from graph.stamps import Recipe
from graph.store.protocol import Change, Store
from nlu_models.analyser import Analyser
from nlu_models.serving.registry import Registry
from nlu_models.vocabulary import Vocabulary

# A whole build learns new words and fuses new wordings, which amending does not. It takes a moment for a tiny log,
# and seconds for a small one.
TINY, SMALL = 200, 5000
MOST_AMENDED_SHARE = 0.05


@dataclass(frozen=True)
class Upkeep:
    store: Store
    home: Path
    registry: Registry
    recipe: Recipe

    def follow(self, change: Change, edits: Edits, progress: Progress) -> None:
        if not self._amend(change, edits):
            self._rebuild(change, edits, progress)

    def _amend(self, change: Change, edits: Edits) -> bool:
        """False where it takes a whole build."""
        recipe, old, changed = self.recipe, self.store.stamp(), len(edits.written) + len(edits.removed)
        path = index_path(self.home, old)
        if not (edits.are_all_noted and recipe.made(old) and path.exists()):
            return False
        if not changed:
            return True
        index, workings = load_archive(Index, path), load_archive(Workings, path)
        if not index or not workings:
            return False
        if _is_worth_rebuilding(index.overview.case_count, workings.amended + changed, edits.are_imports):
            return False
        new = recipe.amended_stamp(old, edits.written, edits.removed)
        plain, models = Analyser(Vocabulary(terms=recipe.terms)), load_models(self.registry, recipe.versions)
        amended = Amender(self.store, index, workings, plain, models).amend(new, edits.written, edits.removed)
        self._save(amended.index, amended.workings, new)
        change.amend_graph(amended.amendment)
        return True

    @without_collection()
    def _rebuild(self, change: Change, edits: Edits, progress: Progress) -> None:
        recipe, codes = self.recipe, [stored.code for stored in change.codes()]
        old, new = self.store.stamp(), recipe.stamp(edits, codes)
        if new == old and index_path(self.home, new).exists():
            return
        models = load_models(self.registry, recipe.versions if change.last_case_number() else {})
        built = Builder(edits, codes, recipe.terms, models, progress, recipe.curations).build(new)
        self._save(built.index, built.workings, new)
        if new != old:
            progress("Saving", 0, 1)
            change.replace_graph(built.graph)
            progress("Saving", 1, 1)

    def _save(self, index: Index, workings: Workings, new: str) -> None:
        path = index_path(self.home, new)
        # The committed index stays, in case this change never is. It is another's if ours stalled and lost its turn.
        for other in set(path.parent.glob("*")) - {index_path(self.home, self.store.stamp())}:
            other.unlink(missing_ok=True)
        save_index(index, workings, path)


def _is_worth_rebuilding(cases: int, amended: int, importing: bool) -> bool:
    """Someone who imports will wait longer than someone in a chat."""
    is_stale = amended > MOST_AMENDED_SHARE * cases
    return (cases <= SMALL or is_stale) if importing else (cases <= TINY or (is_stale and cases <= SMALL))
