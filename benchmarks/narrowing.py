"""What two questions add to the first answer, with a simulated technician.

    python -m benchmarks.narrowing SET_FOLDER... [--no-checks]

A set has log.csv, labels.json and questions.jsonl, as the diagnosis benchmark's do. docs/figures.md has the method.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from graph import sign_rates
from graph.advisor import Advisor
from graph.answer import Diagnosis
from graph.archive import load_archive
from graph.building.phrases import real_faults
from graph.building.signs import CHECKS, Sign, symptom_signs
from graph.importing import import_files
from graph.index import Index
from graph.narrowing import Told
from graph.reading.logs import read_log
from graph.site import Site
from graph.store.sqlite import SqliteStore
from graph.wording import without
from nlu_models.annotation import Annotation

QUESTIONS = 2


class Findings:
    """Which of the log's cases have each sign, and which have each true label."""

    def __init__(self, site: Site, labels: dict[str, list[str]]) -> None:
        [path] = (site.home / "index").glob(f"{site.store.stamp()}*")
        index = load_archive(Index, path)
        self._cases = defaultdict(set)
        for place, stored in enumerate(site.store.cases(index.exhibits.numbers.tolist())):
            signs = [index.signs.known[sign] for sign in index.signs.of_cases.columns_of(place)]
            for mark in (*signs, *labels[stored.case.label][:1]):
                self._cases[mark].add(stored.number)

    def go_together(self, sign: Sign, label: str) -> bool:
        shown, labelled = self._cases[sign[:2]], self._cases[label]
        return 2 * len(shown & labelled) > min(len(shown), len(labelled))


def told_first(whole: Annotation, chance: random.Random) -> str:
    """Of several faults, one. Of a single fault, the part or the failure."""
    faults = real_faults(whole)
    if not faults:
        return whole.text
    kept = chance.choice(faults)
    spans = {span for fault in faults for span in (fault.part, fault.failure) if span}
    hidden = spans - {kept.part, kept.failure}
    if not hidden and kept.part:
        hidden = {chance.choice([kept.part, kept.failure])}
    return without(whole, hidden)


class Technician:
    """Knows a fault's whole description, and finds what its true cause would show."""

    def __init__(self, whole: Annotation, labels: list[str], findings: Findings) -> None:
        self.whole, self._labels, self._findings = whole, labels, findings

    def answer(self, sign: Sign) -> str:
        if sign.kind == "model":
            models = [span.concepts[0] for span in self.whole.spans if span.label == "model"]
            return "unknown" if not models else "yes" if sign.concept in models else "no"
        if sign.kind in CHECKS:
            return "yes" if any(self._findings.go_together(sign, label) for label in self._labels) else "no"
        return "yes" if sign[:2] in (stated[:2] for stated in symptom_signs([self.whole])) else "no"


def replies(advisor: Advisor, technician: Technician, chance: random.Random) -> Iterator[Diagnosis]:
    """The first, one after each question, and then the one that the whole text would have got."""
    part, told = told_first(technician.whole, chance), Told()
    yield (diagnosis := advisor.diagnose(part))
    for _ in range(QUESTIONS):
        if diagnosis.ask:
            told = told.answering(diagnosis.ask, technician.answer(diagnosis.ask))
            diagnosis = advisor.diagnose(part, told)
        yield diagnosis
    yield advisor.diagnose(technician.whole.text)


def measure(folder: Path) -> None:
    labels = json.loads((folder / "labels.json").read_text("utf-8"))
    log = read_log(folder / "log.csv")
    questions = [json.loads(line) for line in (folder / "questions.jsonl").read_text("utf-8").splitlines()]
    with TemporaryDirectory() as home, closing(SqliteStore(Path(home) / "site.db")) as store:
        site, chance = Site(store, Path(home)), random.Random(0)
        with site.change() as change:
            import_files(change, [log], datetime.now())
        hits, asked = [0] * (QUESTIONS + 2), 0
        advisor, findings = site.advisor(), Findings(site, labels)
        for question in questions:
            technician = Technician(advisor.annotate(question["text"]), question["labels"], findings)
            for turn, diagnosis in enumerate(replies(advisor, technician, chance)):
                first = [labels[each.cases[0].case.label][:1] for each in diagnosis.answers[:1]]
                hits[turn] += any(set(found) & set(question["labels"]) for found in first)
                asked += turn == 0 and bool(diagnosis.ask)
    if questions:
        first, *narrowed, whole = (f"{count / len(questions):.3f}" for count in hits)
        print(
            f"{folder.name}: {len(questions)} faults, a question for {asked / len(questions):.0%}. hit@1 at first "
            f"{first}, after each question {' and '.join(narrowed)}, from the whole text {whole}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--no-checks", action="store_true", help="ask only about symptoms and the model")
    options = parser.parse_args()
    if options.no_checks:
        sign_rates.WORTH_OF_CHECKING = 0
    for path in options.sets:
        measure(path)
