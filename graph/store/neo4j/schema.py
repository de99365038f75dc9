"""Labels, indexes and first use.

Every label starts with Faultbot, so no index or statement of ours reaches other people's nodes.
"""

import time
from collections.abc import Iterable

from neo4j.exceptions import Neo4jError, TransientError

from graph.store.neo4j.lease import Lease
from graph.store.neo4j.migrations import FORMATS, STEPS, migrate
from graph.store.neo4j.server import Server
from graph.store.version import latest, refuse_newer

# A node of these labels is one version of a record. It belongs to the batches from `since` up to, but not, `until`.
CASE, MEANING, IMPORT, GRAPH = "FaultbotCase", "FaultbotMeaning", "FaultbotImport", "FaultbotGraph"
# The `until` of a current version. As small as any batch number, so that Neo4j overwrites it in place:
# a property that changes size is moved, and a reader can miss it meanwhile.
FOREVER = 2**31 - 1

LINK_TYPES = {
    "symptom": "SHOWED",
    "check": "CHECKED",
    "cause": "FOUND",
    "repair": "FIXED_BY",
    "prediction": "PREDICTED_AS",
}
NAMED = ("FaultbotAsset", "FaultbotModel", "FaultbotWorkshop", "FaultbotCategory")

_NODE_INDEXES = [
    *((CASE, (name,)) for name in ("number", "lookup", "reported", "since", "ended")),
    *((CASE, (name,)) for name in ("recorded_by", "duplicates", "date", "asset_key")),
    *((MEANING, (name,)) for name in ("lookup", "since", "ended")),
    *((label, ("lookup",)) for label in NAMED),
    ("FaultbotEntry", ("kind",)),
    ("FaultbotDerived", ("generation", "position")),
    ("FaultbotCause", ("generation", "lookup")),
    ("FaultbotCode", ("generation", "lookup")),
]
_RANKED_TYPES = ("SUGGESTS", "MENDED_BY", "POINTS_TO")
_CREATE_TRIES = 20


def visible(node: str, batch: str) -> str:
    return f"{node}.since <= {batch} AND {batch} < {node}.until"


def properties_from_row(names: Iterable[str]) -> str:
    return ", ".join(f"{name}: row[{place}]" for place, name in enumerate(names))


def row_from_properties(node: str, names: Iterable[str]) -> str:
    return ", ".join(f"{node}.{name}" for name in names)


def prepare(server: Server, lease: Lease) -> None:
    """Refuse a newer format, upgrade an older one, and set up a database that faultbot has not used before."""
    version = latest(STEPS)
    if found := server.run(FORMATS):
        [[aim, reached]] = found
        refuse_newer(aim, version, server.name)
        if reached == version:
            return
    server.require_version()
    existing = {name for [name] in server.run("SHOW INDEXES YIELD name")}
    for name, statement in _definitions().items():
        if name not in existing:
            _create(server, statement)
    server.run("UNWIND $names AS name CALL db.awaitIndex(name, 3600) RETURN count(*)", {"names": list(_definitions())})
    _create(
        server,
        f"""MERGE (lease:FaultbotLease {{id: 1}}) ON CREATE SET lease += {{holder: '', expires: 0, touches: 0}}
        MERGE (store:FaultbotStore {{id: 1}})
        ON CREATE SET store += {{
            format: {version}, batch: 0, swept: 0, last_import: 0, last_generation: 0, retired_case: 0}}""",
    )
    if found:
        migrate(server, lease)


def _definitions() -> dict[str, str]:
    definitions = {}
    for label in ("FaultbotStore", "FaultbotLease", "FaultbotEntry"):
        definitions[label] = f"CREATE CONSTRAINT {label} IF NOT EXISTS FOR (n:{label}) REQUIRE n.id IS UNIQUE"
    for label, keys in _NODE_INDEXES:
        name = f"{label}_{keys[-1]}"
        definitions[name] = f"CREATE INDEX {name} IF NOT EXISTS FOR (n:{label}) ON ({row_from_properties('n', keys)})"
    for kind in _RANKED_TYPES:
        name = f"Faultbot_{kind}"
        definitions[name] = f"CREATE INDEX {name} IF NOT EXISTS FOR ()-[r:{kind}]-() ON (r.generation, r.owner, r.rank)"
    return definitions


def _create(server: Server, statement: str) -> None:
    """Workers that start together race to create the same things, and IF NOT EXISTS does not cover that."""
    for _ in range(_CREATE_TRIES):
        try:
            server.run(statement)
            return
        except Neo4jError as error:
            if not isinstance(error, TransientError) and ".Schema." not in (error.code or ""):
                raise
            time.sleep(0.1)
    server.run(statement)
