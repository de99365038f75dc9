"""The names that a site's own log teaches: its assets, models, codes, parts and acronyms."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from graph.building.site_parts import acronyms, habitual_parts, spare_names
from graph.case import Case, Code
from graph.directory import Directory
from nlu_models.analyser import Analyser
from nlu_models.annotation import Annotation
from nlu_models.codes import canonical_code
from nlu_models.tidy import tidy
from nlu_models.vocabulary import SiteTerm, Vocabulary

# A habit shows in a sample, and the whole log is read once more afterwards.
MOST_SAMPLED = 2000
_LIST_SEPARATORS = re.compile(r"[,，;；、/|+\n]")


def learn_vocabulary(cases: Sequence[Case], terms: tuple[SiteTerm, ...]) -> Vocabulary:
    analyser = Analyser(Vocabulary(terms=terms))
    work = _sample(analyser, (case.repair or case.narrative or case.symptom for case in cases))
    causes = _sample(analyser, (case.cause for case in cases))
    spares = (spare for cell in {case.spares for case in cases} for spare in _LIST_SEPARATORS.split(cell))
    return Vocabulary(
        parts=frozenset(spare_names(spares) | habitual_parts(analyser, work, causes)),
        terms=(*acronyms(analyser, [*work, *causes]), *terms),
    )


def with_names(vocabulary: Vocabulary, directory: Directory, listed: Iterable[Code], plain: Analyser) -> Vocabulary:
    owners = defaultdict(set)
    for asset in directory.assets:
        for name in filter(None, (asset.id, asset.name)):
            owners[name].add(asset.id)
    codes = {code.code for code in listed}.union(*map(codes_in_cell, directory.codes)) - vocabulary.codes
    # In a column of failure codes such as STOPPED, the words are still words.
    new = {code for code in codes if not code.isalpha() or not plain.annotate(code.lower()).spans}
    return replace(
        vocabulary,
        # A name that several assets share, such as "Lathe", is a kind of machine.
        assets={name: min(assets) for name, assets in sorted(owners.items()) if len(assets) == 1},
        models=frozenset(directory.models),
        codes=vocabulary.codes | new,
    )


def codes_in_cell(cell: str) -> list[str]:
    return [code for piece in _LIST_SEPARATORS.split(cell) if (code := canonical_code(piece.strip()))]


def _sample(analyser: Analyser, cells: Iterable[str]) -> list[Annotation]:
    """Evenly spread over the cells that say something."""
    filled = list(filter(None, cells))
    return [analyser.annotate(tidy(cell)) for cell in filled[:: len(filled) // MOST_SAMPLED + 1]]
