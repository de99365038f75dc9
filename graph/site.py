"""A site: its store, and the graph and index that are kept in step with its cases."""

import gc
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from graph.advisor import Advisor
from graph.archive import load_archive
from graph.building.curating import curations_in
from graph.building.progress import Progress, silent
from graph.edits import Edits
from graph.index import Index
from graph.index_file import index_path
from graph.learned.models import QUESTION_JOBS, Models, Predict, load_models
from graph.stamps import Recipe
from graph.store.protocol import CaseChange, Store
from nlu_models.serving.registry import Registry
from nlu_models.vocabulary import SiteTerm, read_site_terms

# The ledger entry that each restore rewrites. Case numbers from before it may belong to other cases after it.
RESTORE_ENTRY = "restore", "latest"


class Site:
    def __init__(
        self, store: Store, home: Path, remote: Predict | None = None, work_types: Mapping[str, bool] | None = None
    ) -> None:
        """With `remote`, a model server reads the questions. The graph is always built in this process.

        `work_types` says whether each normalised work type is preventive. Changing it needs no rebuild.
        """
        self._work_types = dict(work_types or {})
        self.store = store
        self.home = home
        self.registry = Registry.in_home(home)
        self._remote = remote
        self._loaded: tuple[str, Advisor] | None = None
        self._loaded_restore = ""
        self._loading = threading.Lock()
        self._refreshing: threading.Thread | None = None
        self._failure: Exception | None = None

    def terms(self) -> tuple[SiteTerm, ...]:
        return read_site_terms(self.home / "vocabulary.toml")

    def models(self) -> Models:
        return load_models(self.registry, self.registry.serving())

    def get_restore_id(self) -> str:
        """Return the id of the latest restore, or "". A case number is valid only while this stays the same."""
        return str((self.store.ledger.get(*RESTORE_ENTRY) or {}).get("id", ""))

    def refresh(self, progress: Progress | None = None) -> None:
        """Rebuilds the graph if the site's terms, its merges or the serving models have changed."""
        with self.change(progress):
            pass

    @contextmanager
    def change(self, progress: Progress | None = None) -> Iterator[CaseChange]:
        """Cases and the graph built from them are committed together."""
        from graph.upkeep import Upkeep  # slow to load, and answering has no use for it

        with self.store.change() as change:
            upkeep, edits = Upkeep(self.store, self.home, self.registry, self._recipe()), Edits(change)
            yield edits
            upkeep.follow(change, edits, progress or silent)

    def at_hand(self) -> Advisor | None:
        """The advisor, if it is loaded and up to date."""
        loaded = self._loaded
        return loaded[1] if loaded and loaded[0] == self.store.stamp() else None

    def load(self) -> Advisor | None:
        """None where it takes a build."""
        with self._loading:
            return self._load()

    def advisor(self, latest: bool = False) -> Advisor:
        """While a newer one is loaded by another thread, or built, the last one serves, unless it must be `latest`."""
        stamp, loaded = self.store.stamp(), self._loaded
        if loaded and loaded[0] == stamp:
            return loaded[1]
        if loaded:
            loaded[1].shelf.stop_keeping()
            latest = latest or self.get_restore_id() != self._loaded_restore
            if self._loading.locked() and not latest:
                return loaded[1]
        with self._loading:
            while not (advisor := self._load()):
                if loaded and loaded[1].case_count and not latest:
                    self._refresh_aside()
                    return loaded[1]
                self.refresh()
            return advisor

    def _load(self) -> Advisor | None:
        while (stamp := self.store.stamp()) != (self._loaded and self._loaded[0]) or not self._loaded:
            recipe, restore = self._recipe(), self.get_restore_id()
            if recipe.made(stamp) and (index := load_archive(Index, index_path(self.home, stamp))):
                directory = replace(index.overview.directory, configured_work_types=self._work_types)
                index = replace(index, overview=replace(index.overview, directory=directory))
                advisor = Advisor(index, self.store, self._question_models(recipe))
                if self._loaded:
                    advisor.assets_in("")  # its tables are made now, while the last one still answers
                    gc.collect()  # an advisor's caches refer back to it, so earlier ones would pile up
                self._loaded = stamp, advisor
                self._loaded_restore = restore
            elif stamp == self.store.stamp():  # else later changes have removed its index, and left a newer one
                return None
        return self._loaded[1]

    def _refresh_aside(self) -> None:
        """A build waits for any import or training run, and no question should. The next asker hears of a failure."""

        def refresh() -> None:
            try:
                self.refresh()
            except Exception as error:
                self._failure = error

        if self._refreshing and self._refreshing.is_alive():
            return
        failure, self._failure = self._failure, None
        self._refreshing = threading.Thread(target=refresh, name="refresh", daemon=True)
        self._refreshing.start()
        if failure:
            raise failure

    def _recipe(self) -> Recipe:
        return Recipe(self.terms(), self.registry.serving(), curations_in(self.store.ledger))

    def _question_models(self, recipe: Recipe) -> Models:
        versions = {job: number for job, number in recipe.versions.items() if job in QUESTION_JOBS}
        if self._remote and versions:
            return Models(self._remote, finds_entities="extractor" in versions)
        return load_models(self.registry, versions)
