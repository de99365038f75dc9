"""The statements that read. Each finds `row`s among what is visible in `batch`, or belongs to graph `generation`."""

from graph.store.graph_records import NODE_COLUMNS
from graph.store.neo4j.schema import CASE, GRAPH, IMPORT, LINK_TYPES, MEANING, row_from_properties, visible
from graph.store.records import CASE_COLUMNS, CODE_COLUMNS, IMPORT_COLUMNS

CASE_ROW = f"[{row_from_properties('n', CASE_COLUMNS)}]"
CODE_ROW = f"[{row_from_properties('n', CODE_COLUMNS)}]"
_VISIBLE = visible("n", "batch")
_NEIGHBOUR = f"{row_from_properties('node', NODE_COLUMNS)}, ranked.cases, ranked.examples"


def committed(body: str) -> str:
    """Neo4j has no snapshots. So read the batch number before and after: if it moved, the rows may be a mixture."""
    return f"""
        MATCH (before:FaultbotStore) WITH before.batch AS batch
        CALL (batch) {{ {body} RETURN collect(row) AS rows }}
        MATCH (after:FaultbotStore)
        RETURN rows, after.batch = batch"""


def _in_graph(body: str) -> str:
    return committed(f"MATCH (n:{GRAPH}) WHERE {_VISIBLE} WITH n.generation AS generation {body}")


def _in_given_batch(body: str) -> str:
    """Ended versions outlive their batch for a while. `swept` tells when those of this one have begun to go."""
    return f"""
        WITH $batch AS batch
        CALL (batch) {{ {body} RETURN collect(row) AS rows }}
        MATCH (after:FaultbotStore)
        RETURN rows, after.swept <= batch"""


def _ranked(kind: str, pattern: str, owner: str) -> str:
    """Found through the index, not from the owner, which may have any number of neighbours."""
    return f"""MATCH {pattern} USING INDEX SEEK ranked:{kind}(generation, owner, rank)
        WHERE ranked.generation = generation AND ranked.owner = {owner} AND ranked.rank < $most"""


def _evidence(kind: str, pattern: str) -> str:
    return _in_graph(f"""
        UNWIND range(0, size($causes) - 1) AS place
        MATCH (cause:FaultbotCause {{generation: generation, lookup: $causes[place]}})
        USING INDEX SEEK cause:FaultbotCause(generation, lookup)
        OPTIONAL {_ranked(kind, pattern, "$causes[place]")}
        WITH [place, {row_from_properties("cause", NODE_COLUMNS)}, {_NEIGHBOUR}] AS row ORDER BY place, ranked.rank""")


_IMPORTS = f"""
    MATCH (n:{IMPORT}) WHERE {_VISIBLE} WITH [{row_from_properties("n", IMPORT_COLUMNS)}] AS row ORDER BY n.number"""

HEAD = "MATCH (store:FaultbotStore) RETURN store.format, store.batch, store.last_import"
STAMP = committed(f"MATCH (n:{GRAPH}) WHERE {_VISIBLE} WITH [n.stamp] AS row")
IMPORTS = committed(_IMPORTS)

CASES = committed(f"""
    UNWIND range(0, size($numbers) - 1) AS place
    MATCH (n:{CASE} {{number: $numbers[place]}}) USING INDEX SEEK n:{CASE}(number) WHERE {_VISIBLE}
    WITH {CASE_ROW} AS row ORDER BY place""")

CASES_LABELLED = committed(f"""
    MATCH (n:{CASE} {{lookup: $lookup}}) USING INDEX SEEK n:{CASE}(lookup) WHERE {_VISIBLE}
    WITH {CASE_ROW} AS row ORDER BY n.number""")

RECORDED_CASES = committed(f"""
    CALL () {{
        MATCH (n:{CASE}) USING INDEX SEEK n:{CASE}(recorded_by) WHERE n.recorded_by > '' RETURN n
        UNION MATCH (n:{CASE}) USING INDEX SEEK n:{CASE}(duplicates) WHERE n.duplicates > '' RETURN n
    }}
    WITH n WHERE {_VISIBLE}
    WITH {CASE_ROW} AS row ORDER BY n.number""")

CODE_MEANINGS = committed(f"""
    MATCH (n:{MEANING} {{lookup: $lookup}}) USING INDEX SEEK n:{MEANING}(lookup) WHERE {_VISIBLE}
    WITH {CODE_ROW} AS row""")

# Any version of the case will do: the links hang on the one that the graph was built from.
LINKS = _in_graph(f"""
    MATCH (n:{CASE})-[link:{"|".join(LINK_TYPES.values())}]->(node) USING INDEX SEEK n:{CASE}(number)
    WHERE n.number IN $numbers AND link.generation = generation
    WITH [n.number, link.kind, node.key, link.text] AS row ORDER BY link.position, n.number""")

REPAIRS = _evidence("MENDED_BY", "(:FaultbotDerived)-[ranked:MENDED_BY]->(node)")
SYMPTOMS = _evidence("SUGGESTS", "(node)-[ranked:SUGGESTS]->(:FaultbotDerived)")

CASES_WITH_CODE = _in_graph("""
    MATCH (code:FaultbotCode {generation: generation, lookup: $lookup})
    USING INDEX SEEK code:FaultbotCode(generation, lookup)
    WITH [code.cases] AS row""")

CAUSES_OF_CODE = _in_graph(f"""
    {_ranked("POINTS_TO", "(:FaultbotDerived)-[ranked:POINTS_TO]->(node)", "$lookup")}
    WITH [{_NEIGHBOUR}] AS row ORDER BY ranked.rank""")

GENERATION_IN_BATCH = _in_given_batch(f"MATCH (n:{GRAPH}) WHERE {_VISIBLE} WITH [n.generation] AS row")
POSITIONS_TAKEN = _in_given_batch("""
    MATCH (n:FaultbotDerived) USING INDEX SEEK n:FaultbotDerived(generation, position)
    WHERE n.generation = $generation AND n.position IN $positions
    WITH [n.position] AS row""")
LAST_CASE_IN_BATCH = _in_given_batch(f"""
    MATCH (n:{CASE}) USING INDEX SEEK n:{CASE}(number) WHERE n.number > 0 AND {_VISIBLE}
    WITH n ORDER BY n.number DESC LIMIT 1
    WITH [n.number] AS row""")
RETIRED_CASE_IN_BATCH = _in_given_batch("MATCH (store:FaultbotStore) WITH [store.retired_case] AS row")
IMPORTS_IN_BATCH = _in_given_batch(_IMPORTS)
CODES_IN_BATCH = _in_given_batch(f"MATCH (n:{MEANING}) WHERE {_VISIBLE} WITH {CODE_ROW} AS row")
CASES_IN_BATCH = _in_given_batch(f"""
    MATCH (n:{CASE}) USING INDEX SEEK n:{CASE}(number) WHERE n.number > $after AND {_VISIBLE}
    WITH n ORDER BY n.number LIMIT $most
    WITH {CASE_ROW} AS row""")
CASES_NEAR_IN_BATCH = _in_given_batch(f"""
    CALL () {{
        MATCH (n:{CASE}) WHERE $first <= n.reported <= $last RETURN n
        UNION MATCH (n:{CASE}) WHERE n.reported IS NULL RETURN n
        UNION MATCH (n:{CASE}) WHERE n.lookup IN $lookups RETURN n
    }}
    WITH n WHERE {_VISIBLE}
    WITH {CASE_ROW} AS row ORDER BY n.number""")

# A replaced version names its import by number and by batch, since a restore can bring another import of that number.
_BY_THAT_IMPORT = "n.replaced_by = $replaced_by AND n.until = $since"
_UNDOABLE = f"WITH COLLECT {{ MATCH (n:{IMPORT}) WHERE {_VISIBLE} RETURN [n.number, n.since] }} AS undoable"
ALL_REPLACED_CASES = _in_given_batch(f"""
    {_UNDOABLE}
    MATCH (n:{CASE}) USING INDEX SEEK n:{CASE}(number)
    WHERE n.number >= $after AND (n.number > $after OR n.replaced_by > $by) AND [n.replaced_by, n.until] IN undoable
    WITH n ORDER BY n.number, n.replaced_by LIMIT $most
    WITH [n.replaced_by, {CASE_ROW}] AS row""")
ALL_CODES = _in_given_batch(f"""
    {_UNDOABLE}
    MATCH (n:{MEANING}) WHERE ({_VISIBLE}) OR [n.replaced_by, n.until] IN undoable
    WITH [coalesce(n.replaced_by, 0)] + {CODE_ROW} AS row""")
REPLACED_CASES = _in_given_batch(f"""
    MATCH (n:{CASE}) USING INDEX SEEK n:{CASE}(number) WHERE n.number > $after AND {_BY_THAT_IMPORT}
    WITH n ORDER BY n.number LIMIT $most
    WITH {CASE_ROW} AS row""")
REPLACED_CODES = _in_given_batch(f"MATCH (n:{MEANING}) WHERE {_BY_THAT_IMPORT} WITH {CODE_ROW} AS row")
