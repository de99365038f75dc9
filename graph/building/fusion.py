"""Makes one node of the wordings that mean the same: by their words first, then by their neighbours."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from graph.building.phrases import Meaning
from nlu_models.annotation import FAULTY
from nlu_models.cues import cue_set

# What the words' Jaccard similarity and the neighbours' cosines must add up to.
ENOUGH = 0.85
ENOUGH_IN_PROSE = 0.55
ALIKE, VERY_ALIKE = 0.35, 0.6
# A wording that a site has used this often is no slip of the pen.
HABIT = 4
MOST_RIVALS = 40
_NAME = re.compile(r"[a-z]+[0-9]+[a-z]?")

Profile = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Use:
    """One case's use of a wording."""

    meaning: Meaning
    neighbours: frozenset[str]
    repair: frozenset[str] = frozenset()  # for a cause: the terms of its repair
    from_prose: bool = False  # picked out of a sentence, with whatever words stood around it


@dataclass
class _Group:
    meaning: Meaning
    uses: list[int]
    from_prose: bool
    neighbours: Profile
    repair: Profile
    members: list[Meaning] = field(default_factory=list)


def fuse(uses: Sequence[Use]) -> list[Meaning]:
    """For each use, the meaning that stands for its node. Each wording joins the likest of the commoner ones."""
    fused = [use.meaning for use in uses]
    nodes: dict[str, list[_Group]] = defaultdict(list)
    for group in _groups(uses):
        rivals = {
            id(node): node
            for term in sorted(group.meaning.part | group.meaning.words)
            for node in nodes[term][:MOST_RIVALS]
        }
        scored = ((_likeness(group, node), node) for node in rivals.values() if _may_join(group.meaning, node))
        likeness, node = max(scored, key=lambda item: item[0], default=(0.0, group))
        if likeness >= (ENOUGH_IN_PROSE if group.from_prose and node.from_prose else ENOUGH):
            if group.meaning not in node.members:
                node.members.append(group.meaning)
            for place in group.uses:
                fused[place] = node.meaning
        elif not _is_bare(group.meaning):
            for term in group.meaning.part | group.meaning.words:
                nodes[term].append(group)
    return fused


def _groups(uses: Sequence[Use]) -> Iterable[_Group]:
    """The commonest wordings first, and bare ones last."""
    places = defaultdict(list)
    for place, use in enumerate(uses):
        # A bare "bearing worn" may mean the spindle's in one case and the motor's in the next.
        places[use.meaning, (use.neighbours, use.repair) if _is_bare(use.meaning) else None].append(place)
    neighbour_rarity, repair_rarity = _rarity([use.neighbours for use in uses]), _rarity([use.repair for use in uses])
    for (meaning, _), same in sorted(places.items(), key=lambda item: (_is_bare(item[0][0]), -len(item[1]))):
        if meaning.part:
            neighbours = _profile((uses[place].neighbours for place in same), neighbour_rarity)
            repair = _profile((uses[place].repair for place in same), repair_rarity)
            yield _Group(meaning, same, all(uses[place].from_prose for place in same), neighbours, repair, [meaning])


def _is_bare(meaning: Meaning) -> bool:
    return len(meaning.part) == 1 and not meaning.words


def _may_join(meaning: Meaning, node: _Group) -> bool:
    """High never joins low, nor E101 E102, nor a relief valve a check valve, not even by way of a third wording."""
    return all(
        _nested(meaning.action - {FAULTY}, other.action - {FAULTY})
        and not (meaning.head == other.head and meaning.sort and other.sort and meaning.sort != other.sort)
        for other in node.members
    )


def _likeness(group: _Group, node: _Group) -> float:
    ours, theirs = group.meaning, node.meaning
    repairs, neighbours = _cosine(group.repair, node.repair), _cosine(group.neighbours, node.neighbours)
    if not (repairs or neighbours) or not _comparable(group, node, repairs, neighbours):
        return 0
    return repairs + neighbours + len(ours.terms & theirs.terms) / len(ours.terms | theirs.terms)


def _comparable(group: _Group, node: _Group, repairs: float, neighbours: float) -> bool:
    """The more two wordings differ, the more their cases must agree."""
    ours = group.meaning
    same_thing = (ours.head, ours.action) == (node.meaning.head, node.meaning.action)
    habitual = len(group.uses) >= HABIT and not _is_bare(ours)
    if group.from_prose and node.from_prose and same_thing:
        return not habitual or _nested(ours.part, node.meaning.part)
    if any(_are_contrasted(ours, other, habitual) for other in node.members):
        return False
    clashes = [other for other in node.members if not _nested(ours.part, other.part)]
    if clashes:
        # "Carton jammed in the chute" and "chute jammed with cartons" may be one; two sorts of valve may not.
        return repairs >= VERY_ALIKE and all(other.head != ours.head for other in clashes)
    if repairs >= ALIKE:
        return True
    says_no_other = same_thing and all(_nested(ours.terms, other.terms) for other in node.members)
    return says_no_other and (not habitual or neighbours >= VERY_ALIKE)


def _are_contrasted(one: Meaning, other: Meaning, habitual: bool) -> bool:
    """Alike but for one word that is the point: "stuck open" and "stuck closed", fuses F1 and F2, a site's labels."""
    ours, theirs = one.words - other.words, other.words - one.words
    if one.part != other.part or len(ours) != 1 or len(theirs) != 1:
        return False
    return habitual or all(word in cue_set("state") or _NAME.fullmatch(word) for word in ours | theirs)


def _nested(one: frozenset[str], other: frozenset[str]) -> bool:
    """One wording may say more than the other, but not something else."""
    return one <= other or one >= other


def _rarity(uses: Sequence[frozenset[str]]) -> Profile:
    counts = Counter(term for terms in uses for term in terms)
    return {term: math.log(1 + len(uses) / count) for term, count in counts.items()}


def _profile(uses: Iterable[frozenset[str]], rarity: Profile) -> Profile:
    weights = {term: count * rarity[term] for term, count in Counter(t for terms in uses for t in terms).items()}
    length = math.sqrt(math.fsum(weight**2 for weight in weights.values()))
    return {term: weight / length for term, weight in weights.items()}


def _cosine(one: Profile, other: Profile) -> float:
    return math.fsum(one[term] * other[term] for term in one.keys() & other.keys())
