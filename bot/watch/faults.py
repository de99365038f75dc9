"""What the log says of an asset's health: when it failed, and which faults keep returning."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo

from actions.warnings.items import Repeat
from bot.watch.records import Push, Record
from graph.case import StoredCase
from graph.history.query import Query
from graph.history.selecting import REPEAT_DAYS, selection
from graph.site import Site

RECENT_DAYS = 7  # so that importing an old log warns of nothing
_MOST_CASES = 5000

Group = tuple[str, list[StoredCase]]  # a cause, and the asset's recent cases of it, the latest first


def failures(site: Site, asset: str, now: float, zone: tzinfo) -> list[tuple[float, float]]:
    """When each fault was reported, and when its repair was finished."""
    cases = (stored.case for stored in _faults(site, Query(only={"asset": (asset,)}), None, _local(now, zone)))
    times = ((case.reported, max(case.finished or case.reported, case.reported)) for case in cases if case.reported)
    return sorted(
        {(start.replace(tzinfo=zone).timestamp(), end.replace(tzinfo=zone).timestamp()) for start, end in times}
    )


def recent_groups(site: Site, now: float, zone: tzinfo) -> dict[str, list[Group]]:
    end = _local(now, zone)
    cases = {stored.number: stored for stored in _faults(site, Query(), end - timedelta(REPEAT_DAYS), end)}
    grouped, names = defaultdict(set), dict[tuple[str, str], str]()
    for link in site.store.links(list(cases)):
        case = cases[link.case].case
        if link.kind == "cause" and (asset := case.asset_id):
            grouped[asset, link.node].add(link.case)
            names.setdefault((asset, link.node), link.text or case.symptom or case.repair or case.narrative)
    groups = defaultdict(list)
    for key, numbers in grouped.items():
        groups[key[0]].append((names[key], sorted((cases[number] for number in numbers), key=_when, reverse=True)))
    return groups


def with_repeats(record: Record, groups: list[Group], now: float, zone: tzinfo, least: int) -> Record:
    """A problem is known by its cases, since a rebuilt graph may name its cause anew. It ends when they age out."""
    repeats, pushes, covered = [], list(record.pushes), set()
    for old in record.repeats:
        own = [cases for _, cases in groups if any(stored.number in old.cases for stored in cases)]
        if longest := max(own, key=len, default=None):
            repeats.append(replace(old, cases=_numbers(longest)) if len(longest) >= least else old)
            covered |= {stored.number for cases in own for stored in cases}
    for cause, cases in sorted(groups, key=lambda group: -len(group[1])):
        # Several work orders on one day are one breakdown.
        is_returning = len({_when(stored).date() for stored in cases}) >= least
        is_recent = _local(now, zone) - _when(cases[0]) <= timedelta(RECENT_DAYS)
        if is_returning and is_recent and covered.isdisjoint(_numbers(cases)) and now >= record.state.muted_until:
            repeats.append(Repeat(f"case {cases[0].number}", cause, _numbers(cases), now))
            pushes.append(Push(key=repeats[-1].id, kind="returning", time=now, about=repeats[-1]))
            covered |= set(_numbers(cases))
    return record.but(repeats=tuple(repeats), pushes=tuple(pushes))


def log_version(site: Site, now: float) -> dict[str, object]:
    """Changes when returning faults are due to be looked for again."""
    return {"stamp": site.store.stamp(), "hour": int(now // 3600)}


def _faults(site: Site, query: Query, start: datetime | None, end: datetime) -> list[StoredCase]:
    chosen = replace(selection(query, "faults", None, site.advisor().directory, end), start=start)
    return site.store.cases(site.store.figures.numbers(chosen, "reported", False, _MOST_CASES))


def _local(time: float, zone: tzinfo) -> datetime:
    return datetime.fromtimestamp(int(time), zone).replace(tzinfo=None)


def _when(stored: StoredCase) -> datetime:
    return stored.case.reported or datetime.min


def _numbers(cases: list[StoredCase]) -> tuple[int, ...]:
    return tuple(stored.number for stored in cases)
