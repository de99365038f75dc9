"""Downtime that overlaps on one asset. Finding it takes a sort, so the few cases that have any are noted on writing."""

import sqlite3
from collections.abc import Collection

from graph.store.figure_columns import get_group_key
from graph.store.records import to_json

ASSET = "coalesce(nullif({0}.asset, ''), {0}.asset_name)"
_ORDER = "c.downtime_start, c.downtime_hours DESC, c.number"
END = "c.downtime_start + c.downtime_hours * 3600"


def down_until(partition: str) -> str:
    """Until when the earlier cases had the asset down."""
    return f"""max({END}) OVER (
        PARTITION BY {partition} ORDER BY {_ORDER}
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)"""


def note_overlaps(connection: sqlite3.Connection, assets: Collection[str] | None = None) -> None:
    """Of these assets, or of all. A case that is noted needlessly does no harm, so none is ever struck off."""
    next_start = f"lead(c.downtime_start) OVER (PARTITION BY c.asset_key ORDER BY {_ORDER})"
    connection.execute(
        f"""INSERT OR IGNORE INTO overlapping SELECT number FROM (
            SELECT number, c.downtime_start < {down_until("c.asset_key")} OR {END} > {next_start} AS overlaps
            FROM cases AS c WHERE c.asset_key != '' AND c.downtime_start IS NOT NULL
                {"" if assets is None else "AND c.asset_key IN (SELECT value FROM json_each(?))"})
        WHERE overlaps""",
        [] if assets is None else [to_json(list(map(get_group_key, assets)))],
    )
