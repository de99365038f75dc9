"""The statements that read. A list arrives as one JSON parameter, so each statement is prepared only once."""

from collections.abc import Iterable

from graph.store.graph_records import NODE_COLUMNS
from graph.store.records import CASE_COLUMNS, CODE_COLUMNS, IMPORT_COLUMNS


def _columns(table: str, names: Iterable[str]) -> str:
    return ", ".join(f'{table}"{name}"' for name in names)


CASE = _columns("", CASE_COLUMNS)
CODE = _columns("", CODE_COLUMNS)
_NEIGHBOUR = f"{_columns('node.', NODE_COLUMNS)}, ranked.cases, ranked.examples"

STAMP = "SELECT stamp FROM graph"
IMPORTS = f"SELECT {_columns('', IMPORT_COLUMNS)} FROM imports ORDER BY number"
ALL_CASES = f"SELECT {CASE} FROM cases ORDER BY number"
CASES_LABELLED = f"SELECT {CASE} FROM cases WHERE lookup = ? ORDER BY number"
RECORDED_CASES = f"""
    SELECT {CASE} FROM cases INDEXED BY cases_recorded
    WHERE recorded_by != '' OR duplicates IS NOT NULL ORDER BY number"""
CODE_MEANINGS = f"SELECT {CODE} FROM codes WHERE lookup = ?"
CASES_WITH_CODE = "SELECT cases FROM raised_codes WHERE lookup = ?"

CASES_NEAR = f"""
    SELECT {CASE} FROM cases WHERE number IN (
        SELECT number FROM cases WHERE reported BETWEEN ? AND ?
        UNION ALL SELECT number FROM cases WHERE reported IS NULL
        UNION ALL SELECT number FROM cases WHERE lookup IN (SELECT value FROM json_each(?)))
    ORDER BY number"""

# CROSS JOIN keeps the asked list as the outer loop.
CASES = f"""
    SELECT {_columns("cases.", CASE_COLUMNS)}
    FROM json_each(?) AS asked CROSS JOIN cases ON number = asked.value
    ORDER BY asked.key"""

LINKS = """
    SELECT number, links.kind, nodes.key, text
    FROM links CROSS JOIN nodes ON nodes.position = links.node
    WHERE number IN (SELECT value FROM json_each(?))
    ORDER BY links.position, number"""

EVIDENCE = f"""
    SELECT asked.key, {_columns("cause.", NODE_COLUMNS)}, {_NEIGHBOUR}
    FROM json_each(?) AS asked
    CROSS JOIN nodes AS cause ON cause.lookup = asked.value AND cause.kind = 'cause'
    LEFT JOIN rankings AS ranked ON ranking = ? AND owner = cause.lookup AND rank < ?
    LEFT JOIN nodes AS node ON node.position = ranked.node
    ORDER BY asked.key, rank"""

CAUSES_OF_CODE = f"""
    SELECT {_NEIGHBOUR}
    FROM rankings AS ranked CROSS JOIN nodes AS node ON node.position = ranked.node
    WHERE ranking = 'causes' AND owner = ? AND rank < ?
    ORDER BY rank"""
