"""graph.store.figures.Figures in Cypher. Names and users' words only ever arrive as parameters."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, Literal

from graph.store.figure_columns import get_group_key
from graph.store.figures import Amount, DowntimeInterval, Field, Grouping, NodeGrouping, Selection, Tally
from graph.store.neo4j.queries import committed
from graph.store.neo4j.reader import Reader
from graph.store.neo4j.schema import CASE, GRAPH, LINK_TYPES, visible
from graph.store.records import lookup_key, storable

_NAMES = {"asset": "CASE n.asset WHEN '' THEN n.asset_name ELSE n.asset END", "cause_class": "n.cause"}
_IS_DATE_ONLY = "n.file IN $date_only_files"
_CALENDAR = {
    "day": "left(n.date, 10)",
    "week": "toString(date(left(n.date, 10)) - duration({days: date(left(n.date, 10)).dayOfWeek - 1}))",
    "month": "left(n.date, 7)",
    "quarter": "left(n.date, 5) + 'Q' + toString(date(left(n.date, 10)).quarter)",
    "year": "left(n.date, 4)",
}
_PART_WORDING = "coalesce(nullif(node_link.text, ''), nullif(n.repair, ''), nullif(n.narrative, ''), n.symptom)"
_RANK_DIGITS = 12  # in front of a part's name, so that max() picks the name from its commonest cause
_SPAN = f"CASE WHEN asset <> '' AND start IS NOT NULL THEN [start, n.downtime_hours, {_IS_DATE_ONLY}] END"
# Over an asset's spans in order, carries [the hour until which it is down, the hours that overlapped].
_OVERLAP = """reduce(state = [-1e12, 0.0], span IN spans | [
    CASE WHEN span[0] + span[1] > state[0] THEN span[0] + span[1] ELSE state[0] END,
    state[1] + CASE WHEN state[0] <= span[0] OR (span[2] AND state[0] < span[0] + 24) THEN 0.0
        WHEN state[0] - span[0] < span[1] THEN state[0] - span[0] ELSE span[1] END])[1]"""


class Neo4jFigures:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def tally(self, selection: Selection, by: Grouping | None = None, *, overlaps: bool = False) -> list[Tally]:
        ordered = "WITH *, n.downtime_start / 3600.0 AS start ORDER BY start, n.downtime_hours DESC"
        query = f"""{_chosen(selection)}
            WITH n, {_labels(by)} AS labels, {"n.asset_key" if overlaps else "''"} AS asset
            UNWIND CASE labels WHEN [] THEN [['', '']] ELSE labels END AS label
            {ordered if overlaps else ""}
            WITH coalesce(label[0], '') AS key, asset, max(label[1]) AS name, count(*) AS cases,
                count(nullif(n.recorded_by, '')) AS told, count(n.downtime_hours) AS timed,
                sum(n.downtime_hours) AS hours, collect({_SPAN if overlaps else "null"}) AS spans,
                count(n.cost) AS costed, sum(n.cost) AS cost
            WITH key, max(name) AS name,
                [sum(cases), sum(told), sum(timed), sum(hours), sum({_OVERLAP}), sum(costed), sum(cost)] AS sums
            WITH [key, substring(coalesce(name, ''), {_RANK_DIGITS if by == "part" else 0})] + sums AS row"""
        return [Tally(*row) for row in self._reader.committed(committed(query), **_parameters(selection))]

    def get_downtime_intervals(
        self, selection: Selection, by: Grouping | None, boundaries: tuple[datetime, datetime]
    ) -> list[DowntimeInterval]:
        query = f"""{_chosen(selection)} AND n.downtime_start IS NOT NULL
            WITH n, {_labels(by)} AS labels
            UNWIND CASE labels WHEN [] THEN [['', '']] ELSE labels END AS label
            WITH [label[0], substring(label[1], {_RANK_DIGITS if by == "part" else 0}),
                n.asset_key, n.downtime_start, n.downtime_hours, n.date, {_IS_DATE_ONLY}] AS row"""
        return list(map(DowntimeInterval._make, self._reader.committed(committed(query), **_parameters(selection))))

    def count_wordings(self, selection: Selection, by: NodeGrouping) -> list[tuple[str, str, int]]:
        if by == "part":
            wordings = f"""{_linked("n", LINK_TYPES["cause"])}
                MATCH (node)-[:ABOUT]->(part:FaultbotPart) RETURN [part.key, {_PART_WORDING}]"""
        else:
            wordings = f"{_linked('n', LINK_TYPES[by])} RETURN [node.key, node_link.text]"
        query = f"""{_chosen(selection)}
            UNWIND COLLECT {{ {wordings} }} AS wording
            WITH wording, count(*) AS cases WHERE wording[1] <> '' WITH wording + [cases] AS row"""
        rows = self._reader.committed(committed(query), **_parameters(selection))
        return [(key, text, count) for key, text, count in rows]

    def numbers(self, selection: Selection, by: Amount | Literal["reported"], rising: bool, most: int) -> list[int]:
        way, column = "ASC" if rising else "DESC", "date" if by == "reported" else by
        query = f"""{_chosen(selection)}
            WITH n ORDER BY n.{column} IS NULL, n.{column} {way}, n.number {way} LIMIT $most WITH [n.number] AS row"""
        return [number for (number,) in self._reader.committed(committed(query), most=most, **_parameters(selection))]


def _property(field: Field) -> str:
    return "n.spares" if field == "spares" else f"n.{field}_key"


def _linked(case: str, types: str, node: str = "node") -> str:
    """Any version of the case will do: the links hang on the one that the graph was built from."""
    return f"""MATCH ({node}_of:{CASE} {{number: {case}.number}})-[{node}_link:{types}]->({node})
        USING INDEX SEEK {node}_of:{CASE}(number) WHERE {node}.generation = generation"""


def _labels(by: Grouping | None) -> str:
    """A case's [key, name] pairs."""
    match by:
        case None:
            return "[]"
        case "day" | "week" | "month" | "quarter" | "year":
            return f"[label IN [{_CALENDAR[by]}] | [label, label]]"
        case "symptom" | "cause" | "repair":
            return f"COLLECT {{ {_linked('n', LINK_TYPES[by])} RETURN [node.key, node.name] }}"
        case "code":
            return f"COLLECT {{ {_linked('n', 'RAISED')} RETURN [node.code, node.code] }}"
        case "part":
            rank = f"right('{'0' * _RANK_DIGITS}' + toString(node.cases), {_RANK_DIGITS})"
            return f"""COLLECT {{ {_linked("n", LINK_TYPES["cause"])}
                MATCH (node)-[:ABOUT]->(part:FaultbotPart) RETURN [part.key, {rank} + part.name] }}"""
    return f"[[{_property(by)}, {_NAMES.get(by, f'n.{by}')}]]"


def _chosen(selection: Selection) -> str:
    if "asset" in selection.only:
        found = f"MATCH (n:{CASE}) USING INDEX SEEK n:{CASE}(asset_key)"
    elif selection.start:
        found = f"MATCH (n:{CASE}) USING INDEX SEEK n:{CASE}(date)"
    else:
        found = f"MATCH (n:{CASE})"
    return f"""OPTIONAL MATCH (graph:{GRAPH}) WHERE {visible("graph", "batch")} WITH graph.generation AS generation
        {found} WHERE {" AND ".join(_conditions(selection))}"""


def _conditions(selection: Selection) -> Iterator[str]:
    yield f"{visible('n', 'batch')} AND NOT n.in_vain AND NOT n.cancelled"
    if selection.start:
        yield "n.date >= $start"
    if selection.end:
        yield "n.date < $end" if selection.start else "coalesce(n.date, '') < $end"
    if selection.gaps:
        yield "none(gap IN $gaps WHERE gap[0] <= n.date < gap[1])"
    yield from (f"{_property(field)} IN $only.{field}" for field in selection.only)
    yield from (f"NOT {_property(field)} IN $without.{field}" for field in selection.without)
    yield from (f"n.{bound.amount} {bound.sign} $limits[{place}]" for place, bound in enumerate(selection.bounds))
    if selection.codes:
        yield f"EXISTS {{ {_linked('n', 'RAISED')} AND node.lookup IN $codes }}"
    if selection.topics:
        told = "|".join(LINK_TYPES[kind] for kind in ("symptom", "cause", "repair"))
        yield f"""EXISTS {{ {_linked("n", told)}
            WITH node, [(node)-[:ABOUT]->(subject) | ' ' + subject.key + ' '] AS keys
            WHERE any(topic IN $topics WHERE
                all(term IN topic.terms WHERE replace(node.key, ':', '+') + '+' CONTAINS '+' + term + '+')
                AND (topic.part = [] OR any(key IN keys WHERE all(c IN topic.part WHERE key CONTAINS ' ' + c + ' '))))
            }}"""
    if selection.recurrence:
        yield f"""n.asset_key <> '' AND EXISTS {{
            WITH left(toString(localdatetime(left(n.date, 19)) - duration({{days: $days}})) + ':00', 19) AS oldest
            MATCH (past:{CASE}) USING INDEX SEEK past:{CASE}(asset_key)
            WHERE oldest <= past.date <= n.date AND (past.date < n.date OR past.number < n.number)
                AND past.asset_key = n.asset_key AND {visible("past", "batch")}
                AND NOT past.in_vain AND NOT past.cancelled AND NOT past.work_type_key IN $other_work
                AND ($past_workshops IS NULL OR past.workshop_key IN $past_workshops)
            {_linked("past", LINK_TYPES["cause"], "earlier")}
            {_linked("n", LINK_TYPES["cause"])} AND node = earlier }}"""


def _parameters(selection: Selection) -> dict[str, Any]:
    recurrence = selection.recurrence
    past_workshops = recurrence.workshops if recurrence else None
    return {
        "start": selection.start and selection.start.isoformat(),
        "end": selection.end and selection.end.isoformat(),
        "gaps": [[start.isoformat(), end.isoformat()] for start, end in selection.gaps],
        "date_only_files": list(map(storable, selection.date_only_files)),
        "only": {field: list(map(get_group_key, names)) for field, names in selection.only.items()},
        "without": {field: list(map(get_group_key, names)) for field, names in selection.without.items()},
        "limits": [bound.limit for bound in selection.bounds],
        "codes": list(map(lookup_key, selection.codes)),
        "topics": [{"part": list(topic.part), "terms": list(topic.terms)} for topic in selection.topics],
        "days": recurrence and recurrence.days,
        "past_workshops": None if past_workshops is None else list(map(get_group_key, past_workshops)),
        "other_work": recurrence and list(map(get_group_key, recurrence.other_work)),
    }
