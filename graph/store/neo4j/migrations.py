"""The steps from each older format to the next."""

from collections.abc import Callable

from graph.store.figure_columns import FIGURE_COLUMNS, derive_figure_columns
from graph.store.neo4j.lease import CHUNK, Lease
from graph.store.neo4j.server import Server
from graph.store.records import CASE_COLUMNS, read_case
from graph.store.version import latest, refuse_newer


def _add_removals(lease: Lease) -> None:
    lease.write("MATCH (n:FaultbotImport) WHERE n.removed IS NULL SET n.removed = 0")
    lease.write("MATCH (store:FaultbotStore) WHERE store.retired_case IS NULL SET store.retired_case = 0")


def _add_figure_columns(lease: Lease) -> None:
    """Every version of a case gets them, in pages by case number."""
    columns = ", ".join(f"n.{column}" for column in CASE_COLUMNS)
    query = f"""
        MATCH (n:FaultbotCase) WHERE n.number >= $first_number AND n.cancelled IS NULL
        WITH n ORDER BY n.number LIMIT {CHUNK} RETURN elementId(n), [{columns}]"""
    assignments = ", ".join(f"n.{column} = row[{index}]" for index, column in enumerate(FIGURE_COLUMNS, 1))
    first_number = 0
    while page := lease.read(query, first_number=first_number):
        rows = ((element_id, *derive_figure_columns(read_case(row).case)) for element_id, row in page)
        lease.write_rows(f"MATCH (n) WHERE elementId(n) = row[0] SET {assignments}", rows)
        first_number = page[-1][1][0]


# A step takes many transactions. One that was cut short is run again, so it must skip what it has done.
STEPS: list[Callable[[Lease], object]] = [_add_removals, _add_figure_columns]

# During an upgrade `format` is already the new one, to keep older programs out, and `reached` is how far it has come.
FORMATS = "MATCH (store:FaultbotStore) RETURN store.format, coalesce(store.reached, store.format)"


def migrate(server: Server, lease: Lease) -> None:
    with lease.held():
        [[aim, reached]] = server.run(FORMATS)  # another worker may have been first
        refuse_newer(aim, latest(STEPS), server.name)
        for step in STEPS[reached - 1 :]:
            lease.write(
                "MATCH (store:FaultbotStore) SET store.format = $aim, store.reached = $reached",
                aim=latest(STEPS),
                reached=reached,
            )
            step(lease)
            reached += 1
        lease.write("MATCH (store:FaultbotStore) REMOVE store.reached")
