"""The statements that write a generation of the derived graph, or amend the one that readers are using."""

from collections.abc import Container, Iterable, Iterator

from graph.digests import as_number
from graph.model import Amendment, Subject
from graph.store.graph_records import NODE_COLUMNS, GraphRows, Ranking
from graph.store.neo4j.schema import CASE, FOREVER, LINK_TYPES, properties_from_row
from graph.store.records import Row, lookup_key, storable

Step = tuple[str, Iterable[Row]]  # a statement to run for each `row`, given $generation

_ANY_VERSION = f"MATCH (n:{CASE} {{number: row[0]}}) USING INDEX SEEK n:{CASE}(number)"
_CASE = f"{_ANY_VERSION} WHERE n.until = {FOREVER}"
_LINK = "{generation: $generation, position: row[1], kind: row[2], text: row[4]}"
# The relationship of each ranking, as it runs from its owner.
_RANKED: dict[Ranking, tuple[str, str, str]] = {
    "repairs": ("-", "MENDED_BY", "->"),
    "symptoms": ("<-", "SUGGESTS", "-"),
    "causes": ("-", "POINTS_TO", "->"),
}


def writing(rows: GraphRows, existing: Container[int] = ()) -> Iterator[Step]:
    """Relationships find every node, code and subject by its position. Those in `existing` are not made again."""
    nodes = [row for row in rows.nodes() if row[0] not in existing]
    for kind in LINK_TYPES:
        yield _create(kind, "lookup", *NODE_COLUMNS), [row for row in nodes if row[2] == kind]
    for kind, link_type in LINK_TYPES.items():
        yield f"{_CASE} {_node('node', 3)} CREATE (n)-[:{link_type} {_LINK}]->(node)", _of_kind(rows.links(), kind)

    codes = ((_code_position(row[0]), *row) for row in rows.codes())
    yield _create("code", "lookup", "code", "cases"), (row for row in codes if row[0] not in existing)
    yield (
        f"{_CASE} {_node('code', 1)} CREATE (n)-[:RAISED]->(code)",
        ((case, _code_position(code)) for code, case in rows.raised()),
    )

    new = [node for node in rows.graph.nodes if as_number(node.key) not in existing]
    subjects = {_subject_position(subject): subject for node in new for subject in node.about}
    subject_rows = [(at, storable(s.key), s.kind, storable(s.name)) for at, s in subjects.items() if at not in existing]
    for kind in ("part", "signal"):
        yield _create(kind, "key", "kind", "name"), _of_kind(subject_rows, kind)
    yield (
        f"{_node('node', 0)} {_node('subject', 1)} CREATE (node)-[:ABOUT]->(subject)",
        ((as_number(node.key), _subject_position(subject)) for node in new for subject in node.about),
    )

    causes = {lookup_key(node.key): as_number(node.key) for node in rows.graph.nodes if node.kind == "cause"}
    for ranking, ranked in rows.rankings().items():
        owner = _code_position if ranking == "causes" else causes.__getitem__
        yield _create_ranked(*_RANKED[ranking]), [(*row, owner(row.owner)) for row in ranked]


def positions(rows: GraphRows) -> list[int]:
    """Of all that an amendment touches, and so may exist already."""
    nodes = rows.graph.nodes
    subjects = {_subject_position(subject) for node in nodes for subject in node.about}
    return [*(as_number(node.key) for node in nodes), *map(_code_position, rows.owners()["causes"]), *subjects]


def amending(amendment: Amendment, existing: Container[int]) -> Iterator[Step]:
    rows = GraphRows(amendment)
    yield (
        f"{_ANY_VERSION} MATCH (n)-[link]->(node) WHERE node.generation = $generation DELETE link",
        zip(amendment.unlinked),
    )
    for ranking, owners in rows.owners().items():
        kind = _RANKED[ranking][1]
        yield (
            f"""MATCH ()-[ranked:{kind}]->() USING INDEX SEEK ranked:{kind}(generation, owner, rank)
            WHERE ranked.generation = $generation AND ranked.owner = row[0] AND ranked.rank >= 0 DELETE ranked""",
            zip(owners),
        )
    added = [(as_number(node.key), node.cases) for node in amendment.graph.nodes]
    totals = [(_code_position(lookup_key(code)), cases) for code, cases in amendment.codes.items()]
    yield f"{_node('node', 0)} SET node.cases = node.cases + row[1]", added
    yield f"{_node('code', 0)} SET code.cases = row[1]", totals
    yield from writing(rows, existing)
    yield f"{_node('node', 0)} WHERE node.cases <= 0 DETACH DELETE node", [*added, *totals]


def _create(kind: str, *names: str) -> str:
    properties = properties_from_row(("position", *names))
    return f"CREATE (:FaultbotDerived:Faultbot{kind.title()} {{generation: $generation, {properties}}})"


def _node(variable: str, place: int) -> str:
    return f"""MATCH ({variable}:FaultbotDerived {{generation: $generation, position: row[{place}]}})
        USING INDEX SEEK {variable}:FaultbotDerived(generation, position)"""


def _create_ranked(tail: str, kind: str, head: str) -> str:
    """For a Ranked row followed by its owner's position."""
    properties = "generation: $generation, owner: row[0], rank: row[1], cases: row[3], examples: row[4]"
    return f"{_node('owner', 5)} {_node('node', 2)} CREATE (owner){tail}[:{kind} {{{properties}}}]{head}(node)"


def _of_kind(rows: Iterable[Row], kind: str) -> Iterator[Row]:
    return (row for row in rows if row[2] == kind)


def _code_position(lookup: str) -> int:
    return as_number("code", lookup)


def _subject_position(subject: Subject) -> int:
    return as_number(subject.kind, subject.key, subject.name)
