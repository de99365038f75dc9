"""The ledger after a restore: the backup's entries, without access that has been withdrawn since it was made."""

from collections.abc import Sequence
from dataclasses import dataclass

from graph.store.ledger import Entry

LedgerRow = tuple[str, str, Entry]

_ACCESS_KINDS = ("person", "people", "token")


@dataclass(frozen=True, slots=True)
class AccessReport:
    """What became of the backup's roles and tokens. Each tuple holds ids of people."""

    restored_roles: tuple[str, ...] = ()  # taken from the backup, with no later record to check them against
    skipped_roles: tuple[str, ...] = ()  # removed or changed since, and left as they are now
    skipped_tokens: tuple[str, ...] = ()  # they had a token in the backup, and have none now


def merge_ledgers(
    backup: Sequence[LedgerRow], current: Sequence[LedgerRow], with_access: bool
) -> tuple[list[LedgerRow], AccessReport]:
    """Return the entries that the restored site gets. With `with_access`, the backup's roles and tokens apply as is."""
    rows = [row for row in backup if row[0] not in (*_ACCESS_KINDS, "counter")] + _merge_counters(backup, current)
    saved_access, current_access = ([row for row in each if row[0] in _ACCESS_KINDS] for each in (backup, current))
    if with_access:
        return rows + saved_access, AccessReport()
    is_current_newer = _get_revision(current) >= _get_revision(backup) and any(_get_revision(current))
    if is_current_newer:
        access = current_access
    else:  # nothing here shows that a token of the backup was not revoked later
        access = [row for row in saved_access if row[0] != "token" or row in current_access]
    people = [row for row in saved_access if row[0] == "person"]
    saved_holders, holders = (
        {entry["person"] for kind, _, entry in each if kind == "token"} for each in (saved_access, access)
    )
    return rows + access, AccessReport(
        restored_roles=() if is_current_newer else tuple(person_id for _, person_id, _ in people),
        skipped_roles=tuple(row[1] for row in people if row not in access),
        skipped_tokens=tuple(sorted(saved_holders - holders)),
    )


def _get_revision(rows: Sequence[LedgerRow]) -> tuple[float, int]:
    """Return the time of the last change of access, which older ledgers lack, and the number of changes."""
    entry = next((entry for kind, _, entry in rows if kind == "people"), {})
    return entry.get("changed_at", 0), entry.get("count", 0)


def _merge_counters(*ledgers: Sequence[LedgerRow]) -> list[LedgerRow]:
    """Keep the highest value of each counter, so that an old button for CHAT-12 cannot act on a new record."""
    counters = sorted((entry["last"], key) for rows in ledgers for kind, key, entry in rows if kind == "counter")
    return [("counter", key, {"last": last}) for key, last in {key: last for last, key in counters}.items()]
