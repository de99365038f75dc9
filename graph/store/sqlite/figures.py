"""graph.store.figures.Figures in SQL. Names and users' words only ever arrive as parameters."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Literal

from graph.store.figure_columns import get_group_key, to_epoch_seconds
from graph.store.figures import (
    Amount,
    DowntimeInterval,
    Field,
    Grouping,
    NodeGrouping,
    Recurrence,
    Selection,
    Tally,
    Topic,
)
from graph.store.records import lookup_key, storable, to_json
from graph.store.sqlite.database import Database
from graph.store.sqlite.overlaps import ASSET, END, down_until

_CALENDAR = {
    "day": "substr(c.date, 1, 10)",
    "week": "date(substr(c.date, 1, 10), '-6 days', 'weekday 1')",
    "month": "substr(c.date, 1, 7)",
    "quarter": "substr(c.date, 1, 5) || 'Q' || ((substr(c.date, 6, 2) + 2) / 3)",
    "year": "substr(c.date, 1, 4)",
}
_NAMES = {"asset": ASSET.format("c"), "cause_class": "c.cause"}
_PART_WORDING = "coalesce(nullif(links.text, ''), nullif(c.repair, ''), nullif(c.narrative, ''), c.symptom)"
_RANK_DIGITS = 12  # in front of a part's name, so that max() picks the name from its commonest cause


class SqliteFigures:
    def __init__(self, database: Database) -> None:
        self._database = database

    def tally(self, selection: Selection, by: Grouping | None = None, *, overlaps: bool = False) -> list[Tally]:
        where, (key, name, joins) = _Where(selection), _grouping(by)
        key, cases = f"coalesce({key}, '')", f"cases AS c {joins}"
        is_date_only = where.add_date_only_condition(selection) if overlaps else ""
        sums = f"""
            SELECT {key} AS label, {_strip_rank(f"max({name})", by)},
                count(*), sum(c.recorded_by != ''), count(c.downtime_hours), total(c.downtime_hours), 0,
                count(c.cost), total(c.cost)
            FROM {cases} WHERE {where.text} {"GROUP BY label" if by else ""}"""
        # One statement, so that both halves see one state of the file. These rows count no cases.
        shared = f"""
            UNION ALL SELECT label, '', 0, 0, 0, 0, total(max(0, min(hours, ahead / 3600.0))), 0, 0 FROM (
                SELECT {key} AS label, c.downtime_hours AS hours, {is_date_only} AS is_date_only,
                    {down_until(f"{key}, c.asset_key")} - c.downtime_start AS ahead
                FROM {cases}
                WHERE +c.number IN overlapping AND c.downtime_start IS NOT NULL AND c.asset_key != '' AND {where.text})
            WHERE NOT is_date_only OR ahead >= 24 * 3600 GROUP BY label"""
        rows = self._database.read(sums + shared if overlaps else sums, where.parameters)
        tallies = {row[0]: Tally(*row) for row in rows if row[2]}
        tallies |= {row[0]: tallies[row[0]]._replace(overlap=row[6]) for row in rows if row[6]}
        return list(tallies.values())

    def get_downtime_intervals(
        self, selection: Selection, by: Grouping | None, boundaries: tuple[datetime, datetime]
    ) -> list[DowntimeInterval]:
        seconds = map(to_epoch_seconds, boundaries)
        is_irregular = " OR ".join(
            [
                f"c.downtime_start < 0 OR CAST(c.downtime_start / 86400 AS INT) != CAST(({END} + 1) / 86400 AS INT)",
                *(f"{boundary} BETWEEN c.downtime_start - 1 AND {END} + 1" for boundary in seconds),
                "+c.number IN overlapping",
            ]
        )
        where, (key, name, joins) = _Where(selection), _grouping(by)
        query = f"""
            SELECT coalesce({key}, ''), {_strip_rank(name, by)},
                c.asset_key, c.downtime_start, c.downtime_hours, c.date, {where.add_date_only_condition(selection)}
            FROM cases AS c {joins} WHERE c.downtime_start IS NOT NULL AND ({is_irregular}) AND {where.text}"""
        return list(map(DowntimeInterval._make, self._database.read(query, where.parameters)))

    def count_wordings(self, selection: Selection, by: NodeGrouping) -> list[tuple[str, str, int]]:
        where, (key, _, joins) = _Where(selection), _grouping(by)
        text = _PART_WORDING if by == "part" else "links.text"
        query = f"""
            SELECT {key} AS label, {text} AS wording, count(*) FROM cases AS c {joins}
            WHERE label IS NOT NULL AND wording != '' AND {where.text} GROUP BY label, wording"""
        return [(label, wording, count) for label, wording, count in self._database.read(query, where.parameters)]

    def numbers(self, selection: Selection, by: Amount | Literal["reported"], rising: bool, most: int) -> list[int]:
        where, way = _Where(selection), "ASC" if rising else "DESC"
        order = f"c.{'date' if by == 'reported' else by} {way} NULLS LAST, number {way}"
        query = f"SELECT number FROM cases AS c WHERE {where.text} ORDER BY {order} LIMIT ?"
        return [number for (number,) in self._database.read(query, [*where.parameters, most])]


def _strip_rank(name: str, by: Grouping | None) -> str:
    """Return the SQL for `name` without the rank that prefixes a part's name."""
    return f"substr(coalesce({name}, ''), {_RANK_DIGITS + 1})" if by == "part" else f"coalesce({name}, '')"


def _column(field: Field) -> str:
    return "c.spares" if field == "spares" else f"c.{field}_key"


def _grouping(by: Grouping | None) -> tuple[str, str, str]:
    """The key, the name, and the joins that they need."""
    linked = """LEFT JOIN links ON links.number = c.number AND links.kind = '{}'
        LEFT JOIN nodes ON nodes.position = links.node"""
    match by:
        case None:
            return "''", "''", ""
        case "day" | "week" | "month" | "quarter" | "year":
            return _CALENDAR[by], _CALENDAR[by], ""
        case "symptom" | "cause" | "repair":
            return "nodes.key", "nodes.name", linked.format(by)
        case "code":
            joins = "LEFT JOIN raised USING (number) LEFT JOIN raised_codes AS codes ON codes.lookup = raised.lookup"
            return "codes.code", "codes.code", joins
        case "part":
            parts = " LEFT JOIN json_each(nodes.about) AS part ON json_extract(part.value, '$[0]') = 'part'"
            name = f"printf('%0{_RANK_DIGITS}d', nodes.cases) || json_extract(part.value, '$[2]')"
            return "json_extract(part.value, '$[1]')", name, linked.format("cause") + parts
    return _column(by), _NAMES.get(by, f"c.{by}"), ""


class _Where:
    def __init__(self, selection: Selection) -> None:
        self.parameters: list[object] = []
        self.text = " AND ".join(self._conditions(selection))

    def add_date_only_condition(self, selection: Selection) -> str:
        """Return the condition that a case is of `selection.date_only_files`, and add its parameter."""
        if not selection.date_only_files:
            return "FALSE"
        return f"c.file IN (SELECT value FROM json_each({self._given(to_json(selection.date_only_files))}))"

    def _conditions(self, selection: Selection) -> Iterator[str]:
        yield "NOT c.in_vain AND NOT c.cancelled"
        if selection.start:
            yield f"c.date >= {self._given(selection.start.isoformat())}"
        if selection.end:
            date = "c.date" if selection.start else "coalesce(c.date, '')"
            yield f"{date} < {self._given(selection.end.isoformat())}"
        for start, end in selection.gaps:
            yield f"(c.date < {self._given(start.isoformat())} OR c.date >= {self._given(end.isoformat())})"
        for field, names in selection.only.items():
            yield f"{_column(field)} IN {self._list(map(get_group_key, names))}"
        for field, names in selection.without.items():
            yield f"{_column(field)} NOT IN {self._list(map(get_group_key, names))}"
        for bound in selection.bounds:
            yield f"c.{bound.amount} {bound.sign} {self._given(bound.limit)}"
        if selection.codes:
            codes = self._list(map(lookup_key, selection.codes))
            yield f"c.number IN (SELECT number FROM raised WHERE lookup IN {codes})"
        if selection.topics:
            yield f"""EXISTS (
                SELECT 1 FROM links AS l CROSS JOIN nodes AS n ON n.position = l.node
                WHERE l.number = c.number AND l.kind IN ('symptom', 'cause', 'repair')
                    AND ({" OR ".join(map(self._topic, selection.topics))}))"""
        if selection.recurrence:
            yield self._recurred(selection.recurrence)

    def _topic(self, topic: Topic) -> str:
        tests = [f"instr(replace(n.key, ':', '+') || '+', {self._given(f'+{term}+')})" for term in topic.terms]
        if topic.part:
            has = (f"instr(' ' || json_extract(value, '$[1]') || ' ', {self._given(f' {c} ')})" for c in topic.part)
            tests.append(f"EXISTS (SELECT 1 FROM json_each(n.about) WHERE {' AND '.join(has)})")
        return " AND ".join(tests)

    def _recurred(self, recurrence: Recurrence) -> str:
        days = self._given(f"-{recurrence.days} days")
        is_visible = "TRUE"
        if recurrence.workshops is not None:
            is_visible = f"past.workshop_key IN {self._list(map(get_group_key, recurrence.workshops))}"
        return f"""c.asset_key != '' AND EXISTS (
            SELECT 1 FROM links AS found CROSS JOIN cases AS past CROSS JOIN links AS earlier
            WHERE found.number = c.number AND found.kind = 'cause' AND past.asset_key = c.asset_key
                AND past.date BETWEEN strftime('%Y-%m-%dT%H:%M:%S', substr(c.date, 1, 19), {days})
                    AND c.date
                AND (past.date < c.date OR past.number < c.number)
                AND NOT past.in_vain AND NOT past.cancelled AND {is_visible}
                AND past.work_type_key NOT IN {self._list(map(get_group_key, recurrence.other_work))}
                AND earlier.number = past.number AND earlier.node = found.node)"""

    def _given(self, value: object) -> str:
        self.parameters.append(storable(value) if isinstance(value, str) else value)
        return f"?{len(self.parameters)}"

    def _list(self, values: Iterable[str]) -> str:
        return f"({', '.join(map(self._given, values))})"
