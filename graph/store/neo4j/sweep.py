"""Removing what no reader can need. Each step is safe to repeat, so a sweep that is cut short does no harm."""

from graph.store.neo4j.lease import CHUNK, Lease
from graph.store.neo4j.schema import CASE, FOREVER, GRAPH, IMPORT, MEANING, NAMED, visible

# How long ended versions stay for those who are still paging through all the cases.
GRACE_SECONDS = 3600


def sweep(lease: Lease, batch: int) -> None:
    """`batch` is the last committed one."""
    _delete_other_generations(lease, batch)
    if _roll_back(lease, batch) + _delete_ended(lease, batch):
        _delete_unused_names(lease)


def _delete_other_generations(lease: Lease, batch: int) -> None:
    # The relationships go first, and in chunks: a common cause has too many for one transaction.
    lease.write_until_done(
        f"""MATCH (graph:{GRAPH}) WHERE NOT ({visible("graph", "$batch")})
        MATCH (n:FaultbotDerived) USING INDEX SEEK n:FaultbotDerived(generation, position)
        WHERE n.generation = graph.generation AND n.position >= 0
        WITH n LIMIT {CHUNK // 5} WITH collect(n) AS nodes WHERE nodes <> []
        CALL (nodes) {{ UNWIND nodes AS n MATCH (n)-[r]-() WITH DISTINCT r LIMIT {CHUNK * 2} DELETE r }}
        CALL (nodes) {{ UNWIND nodes AS n WITH n WHERE NOT EXISTS {{ (n)--() }} DELETE n }}""",
        batch=batch,
    )
    lease.write(f"MATCH (graph:{GRAPH}) WHERE NOT ({visible('graph', '$batch')}) DETACH DELETE graph", batch=batch)


def _roll_back(lease: Lease, batch: int) -> int:
    """Undo what a failed or killed writer left under the next batch number, before that number is used again."""
    deleted = 0
    for label in (CASE, MEANING, IMPORT, GRAPH):
        deleted += lease.write_until_done(
            f"{_match(label, 'since')} WHERE n.since > $batch WITH n LIMIT {CHUNK} DETACH DELETE n", batch=batch
        )
        lease.write_until_done(
            f"""{_match(label, "ended")} WHERE n.ended >= 0 AND n.until > $batch
            WITH n LIMIT {CHUNK} SET n.until = {FOREVER} REMOVE n.ended, n.replaced_by""",
            batch=batch,
        )
    return deleted


def _delete_ended(lease: Lease, batch: int) -> int:
    deleted = 0
    for label in (CASE, MEANING, IMPORT):
        unneeded = f"""
            WITH COLLECT {{ MATCH (live:{IMPORT} {{until: {FOREVER}}}) RETURN [live.number, live.since] }} AS undoable
            {_match(label, "ended")}
            WHERE n.ended <= timestamp() - $grace AND NOT coalesce([n.replaced_by, n.until] IN undoable, false)
                AND n.until <= $batch AND NOT EXISTS {{ (n)-->(:FaultbotDerived) }}"""
        grace = GRACE_SECONDS * 1000
        if newest := lease.write(unneeded, returning="coalesce(max(n.until), 0)", grace=grace, batch=batch):
            # Tell readers first.
            lease.write("MATCH (store:FaultbotStore) WHERE store.swept < $batch SET store.swept = $batch", batch=newest)
            deleted += lease.write_until_done(
                f"{unneeded} WITH n LIMIT {CHUNK} DETACH DELETE n", grace=grace, batch=newest
            )
    return deleted


def _delete_unused_names(lease: Lease) -> None:
    for kind, field in (("OF", "model"), ("IN", "workshop")):
        lease.write_until_done(
            f"""MATCH (asset:FaultbotAsset)-[r:{kind}]->(named:Faultbot{field.title()})
            WHERE NOT EXISTS {{ MATCH (n:{CASE})-[:ON]->(asset) WHERE n.{field} = named.name }}
            WITH r LIMIT {CHUNK} DELETE r"""
        )
    for label in NAMED:
        lease.write_until_done(f"MATCH (n:{label}) WHERE NOT EXISTS {{ (n)--() }} WITH n LIMIT {CHUNK} DELETE n")


def _match(label: str, key: str) -> str:
    """Imports and graphs are too few to have indexes."""
    return f"MATCH (n:{label}) USING INDEX SEEK n:{label}({key})" if label in (CASE, MEANING) else f"MATCH (n:{label})"
