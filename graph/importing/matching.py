"""Which stored case each row of a log is, if any.

An id alone does not tell, since many logs number their rows from 1, and neither does content alone, since rows are
edited and columns come and go. So rows are paired in steps, the surest first, and a doubtful pair is accepted only
when the other rows show that the two files are the same log.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from operator import attrgetter

from graph.case import Case, StoredCase
from graph.importing import keys
from graph.importing.coincidences import find_coincidences
from graph.importing.ids import counts_from_one, is_distinctive, outranks, same_id
from graph.importing.likeness import Likeness, compare
from graph.importing.merging import CONTENT, Layout, without_moved
from graph.importing.pairing import Key, Pairing, Pairs, Test, source
from graph.importing.progress import is_earlier_version
from graph.reading.mapping import TEXT_FIELDS

_ALIKE, _CERTAIN = 2, 4  # scores
_MOST_VOTES = 500
_ASSET_FIELDS = frozenset({"asset", "asset_name", "model"})
# Changed rows are paired if that accounts for this share of the stored cases of the days that both sides have.
_MIN_ACCOUNTED_SHARE = 0.8


def match(rows: Sequence[Case], stored: Iterable[StoredCase], layout: Layout) -> Pairs:
    """The stored case for each position in `rows` that has one. No case is given twice."""
    pairing = Pairing(rows, stored)
    if pairing.free:
        _Matcher(pairing, layout).run()
    return pairing.pairs


class _Matcher:
    def __init__(self, pairing: Pairing, layout: Layout) -> None:
        self._pairing, self._layout = pairing, layout
        self._rows_count = counts_from_one(pairing.rows)
        self._stored_count = counts_from_one(each.case for each in pairing.free.values())
        # Most steps look only at the days that both sides have, which is what makes a small import quick.
        row_days = set(map(keys.day, pairing.rows))
        self._near: list[StoredCase] = []
        for cases in pairing.stored.values():
            undated = row_days == {None} or not any(each.case.reported for each in cases)
            self._near += cases if undated else [each for each in cases if keys.day(each.case) in row_days]
        days = {keys.day(each.case) for each in self._near}
        self._near_rows = [
            at for at, row in enumerate(pairing.rows) if None in days or not row.reported or keys.day(row) in days
        ]

    def run(self) -> None:
        steps = (self._identical, self._read_again, self._same_cells, self._same_id, self._completed, self._edited)
        for step in (*steps, self._pair_progressed, self._pair_remaining):
            if self._pairing.waiting and self._pairing.free:
                step()
        for index in find_coincidences(self._pairing, self._has_same_id):
            del self._pairing.pairs[index]

    def _identical(self) -> None:
        def sure(old: Case, new: Case) -> bool:
            return bool(new.reported) or not self._is_row_number(new.id)

        self._pairing.accept_from_same_log(self._propose(keys.everything, None), sure)

    def _read_again(self) -> None:
        """The same cells under a corrected mapping: in the same place, or else wherever they are."""
        pairing = self._pairing

        def test(old: Case, new: Case) -> bool:
            return self._ids_allow(without_moved(old, new, self._layout), new) and self._compare(old, new).same_story

        for key in (keys.place, keys.day_and_wording, keys.wording) if self._layout.corrected else ():
            proposed = pairing.propose(key, test, pairing.waiting, pairing.free.values())
            pairing.accept_from_same_log(proposed, self._is_sure)

    def _same_cells(self) -> None:
        """Equal in the columns that both files have: with their ids, then without."""
        fields = keys.filled_fields(self._pairing.rows)
        shapes = {
            log: keys.filled_fields([each.case for each in cases]) & fields
            for log, cases in self._pairing.stored.items()
        }
        by_shape: dict[frozenset[str], list[StoredCase]] = defaultdict(list)
        for each in self._near:
            by_shape[shapes[source(each)]].append(each)

        def fits(old: Case, new: Case) -> bool:
            return self._ids_allow(old, new) and (old.reported == new.reported or self._compare(old, new).same_setting)

        for left_out in ((), ("other",), ("id",), ("id", "other")):
            for by_day in (False, True) if "reported" in fields else (False,):
                proposed: Pairs = {}
                for shared in sorted(by_shape, key=len, reverse=True):
                    telling = shared & {"lead", *TEXT_FIELDS} or shared >= {"reported", "asset"}
                    if telling and shared.issuperset(left_out):
                        rows = (position for position in self._near_rows if position not in proposed)
                        key = keys.cells(shared.difference(left_out), by_day)
                        proposed |= self._pairing.propose(key, fits, rows, by_shape[shared])
                self._pairing.accept_from_same_log(proposed, self._is_sure)

    def _same_id(self) -> None:
        """An id is believed where most of the ids that two files share are on like rows."""
        pairing = self._pairing
        positions = {keys.by_id(row): position for position, row in enumerate(pairing.rows) if row.id}
        colliding: list[StoredCase] = []
        lined_up: list[StoredCase] = []
        for cases in pairing.stored.values() if positions else ():
            shared = [each for each in cases if keys.by_id(each.case) in positions]
            if any(each.number in pairing.free for each in shared):
                sample = shared[:: len(shared) // _MOST_VOTES + 1]
                votes = [self._is_alike(each, positions[keys.by_id(each.case)]) for each in sample]
                colliding += shared if any(votes) else ()
                lined_up += shared if 2 * sum(votes) >= len(votes) else ()

        def certain(old: Case, new: Case) -> bool:
            likeness = self._compare(old, new)
            return likeness.same_setting and likeness.shares_text and likeness.score + self._id_weight(new) >= _CERTAIN

        def plausible(old: Case, new: Case) -> bool:
            likeness = self._compare(old, new)
            if self._is_row_number(new.id):  # the last row may have been deleted, and its number used again
                return likeness.score > 0 if likeness.same_setting else likeness.shares_text and likeness.score >= -1
            return likeness.same_setting or likeness.shares_text or is_distinctive(new.id)

        pairing.accept(pairing.propose(keys.by_id, certain, pairing.waiting, colliding))
        pairing.accept(pairing.propose(keys.by_id, plausible, pairing.waiting, lined_up))

    def _completed(self) -> None:
        """One of the two has blanks where the other has values. The fullest rows have the least choice, so go first."""
        pairing = self._pairing

        def test(old: Case, new: Case) -> bool:
            return self._ids_allow(old, new) and self._compare(old, new).only_completed

        rows = [position for position in self._near_rows if position in pairing.waiting]
        rows.sort(key=lambda position: sum(not getattr(pairing.rows[position], name) for name in CONTENT))
        for key in (keys.day_and_opening, keys.day_and_asset):
            pairing.accept_from_same_log(pairing.propose(key, test, rows, self._near), self._is_sure)
        overlapping = pairing.overlapping()
        undated_rows = [position for position in rows if not pairing.rows[position].reported]
        pairing.accept(pairing.propose(keys.opening, test, undated_rows, overlapping))
        undated = [each for each in overlapping if not each.case.reported]
        pairing.accept(pairing.propose(keys.opening, test, pairing.waiting, undated))
        pairing.make_room(keys.opening, test, (position for position in rows if position in pairing.pairs), overlapping)

    def _edited(self) -> None:
        """Without an id to go by: much the same on the same day, or partly the same between the same neighbours."""
        pairing = self._pairing

        def certain(old: Case, new: Case) -> bool:
            if not self._ids_allow(old, new):
                return False
            likeness = self._compare(old, new)
            return likeness.shares_text and likeness.same_setting and likeness.score >= _CERTAIN

        def reworded(old: Case, new: Case) -> bool:
            return self._ids_allow(old, new) and not self._compare(old, new).conflicts

        def same_minute(old: Case, new: Case) -> bool:
            timed = new.reported is not None and bool(new.reported.hour or new.reported.minute)
            return timed and old.reported == new.reported and bool(old.asset) and certain(old, new)

        pairing.accept(self._propose(keys.day_and_asset, same_minute))
        overlapping = pairing.overlapping()
        for key in (keys.day_and_opening, keys.day_and_asset):
            pairing.accept(pairing.propose(key, certain, self._near_rows, self._exclude_cut_days(overlapping)))
        numbers = {each.number for each in overlapping}
        for step in (1, -1):
            for position in list(pairing.waiting)[::step]:
                neighbour = pairing.pairs.get(position - step)
                old = pairing.free.get(neighbour.number + step) if neighbour else None
                if old and old.number in numbers and self._took_its_place(old, position, step):
                    pairing.accept({position: old})
        pairing.accept(pairing.propose(keys.day_and_opening, reworded, self._near_rows, pairing.covered()))

    def _exclude_cut_days(self, cases: Sequence[StoredCase]) -> list[StoredCase]:
        """Leave out the export's first or last day if it was cut within that day, and so lacks some of its cases."""
        days = set(filter(None, map(keys.day, self._pairing.rows)))
        cut_days = set()
        free_counts = Counter(
            filter(None, (keys.day(each.case) for each in cases if each.number in self._pairing.free))
        )
        for get_end in (min, max) if days and free_counts else ():
            day, free_count = get_end(days), free_counts[get_end(days)]
            day_count = sum(keys.day(each.case) == day for each in cases)
            if free_count > 1 and (get_end(free_counts) != day or 2 * free_count > day_count):
                cut_days.add(day)
        return [each for each in cases if keys.day(each.case) not in cut_days]

    def _pair_progressed(self) -> None:
        """Pair an open order with its finished version, whose cause, repair and amounts may all differ."""

        def test(old: Case, new: Case) -> bool:
            return self._ids_allow(old, new) and self._compare(old, new).same_setting and self._has_progressed(old, new)

        proposed = self._propose(keys.day_and_opening, test)
        self._pairing.accept_from_same_log(proposed, lambda old, new: bool(old.reported and old.asset_id))

    def _pair_remaining(self) -> None:
        """Pair rows of the same day and symptom whose amounts, workshop or asset changed, where few others remain."""
        pairing, is_continuation = self._pairing, bool(self._pairing.pairs)

        def get_key(case: Case) -> Hashable:
            return (day_and_opening := keys.day_and_opening(case)) and (day_and_opening, case.asset_id)

        def is_same_job(old: Case, new: Case) -> bool:
            conflicts = self._compare(old, new).conflicts
            if not self._ids_allow(old, new) or "reported" in conflicts or not new.reported:
                return False
            return conflicts.isdisjoint(TEXT_FIELDS) or self._has_progressed(old, new)

        def is_on_other_asset(old: Case, new: Case) -> bool:
            is_same_workshop = not (old.workshop and new.workshop) or old.workshop == new.workshop
            is_same_work = self._compare(old, new).conflicts <= _ASSET_FIELDS or self._has_progressed(old, new)
            return is_same_workshop and is_same_work and is_same_job(old, new)

        proposed = self._propose(get_key, is_same_job)
        moved = {
            index: old
            for index, old in proposed.items()
            if "workshop" in self._compare(old.case, pairing.rows[index]).conflicts
        }
        self._accept_accounted(moved, lambda old: old.case.workshop, keys.opening, is_continuation)
        edited = {index: old for index, old in proposed.items() if index not in moved}
        self._accept_accounted(edited, source, keys.opening, is_continuation)
        self._accept_accounted(proposed, source, keys.opening)
        # Two machines that each have a file can have the same routine work, so one asset is no evidence.
        self._accept_accounted(self._propose(keys.day_and_opening, is_on_other_asset), source, attrgetter("asset_id"))

    def _accept_accounted(
        self,
        proposed: Pairs,
        get_group: Callable[[StoredCase], Hashable],
        variety_key: Key,
        is_continuation: bool = False,
    ) -> None:
        """Accept the proposals for each group of stored cases that is then nearly all paired on the common days.

        Unless `is_continuation`, a group that has no pair yet needs proposals with two values of `variety_key`.
        """
        proposed = {index: old for index, old in proposed.items() if index in self._pairing.waiting}
        if not proposed:
            return
        paired_counts = Counter(map(get_group, self._pairing.pairs.values()))
        counts = Counter(map(get_group, proposed.values())) + paired_counts
        near_counts = Counter(map(get_group, self._near))
        varieties = defaultdict(set)
        for old in proposed.values():
            varieties[get_group(old)].add(variety_key(old.case))
        groups = {
            group
            for group, values in varieties.items()
            if (is_continuation or paired_counts[group] or len(values) > 1)
            and counts[group] >= _MIN_ACCOUNTED_SHARE * min(len(self._near_rows), near_counts[group])
        }
        self._pairing.accept({index: old for index, old in proposed.items() if get_group(old) in groups})

    def _has_progressed(self, old: Case, new: Case) -> bool:
        """Return whether either of the two is an earlier version of the other."""
        fields = self._layout.fields
        return is_earlier_version(old, new, fields) or is_earlier_version(new, old, fields)

    def _has_same_id(self, old: Case, new: Case) -> bool:
        return bool(new.id) and same_id(old.id, new.id) and not self._is_row_number(new.id)

    def _took_its_place(self, old: StoredCase, position: int, step: int) -> bool:
        row = self._pairing.rows[position]
        if not self._ids_allow(old.case, row):
            return False
        likeness = self._compare(old.case, row)
        beyond = self._pairing.pairs.get(position + step)
        enclosed = beyond is not None and beyond.number == old.number + step
        return likeness.shares_text and likeness.score >= 1 and (enclosed or likeness.same_setting)

    def _propose(self, key: Key, test: Test | None) -> Pairs:
        return self._pairing.propose(key, test, self._near_rows, self._near)

    def _compare(self, old: Case, new: Case) -> Likeness:
        return compare(old, new, self._layout)

    def _is_sure(self, old: Case, new: Case) -> bool:
        """The same words on the same day, or under the same id. The same words alone recur in any log."""
        named = self._has_same_id(old, new)
        return (named or bool(old.reported and new.reported)) and self._compare(old, new).only_completed

    def _is_alike(self, old: StoredCase, position: int) -> bool:
        row = self._pairing.rows[position]
        likeness, weight = self._compare(old.case, row), self._id_weight(row)
        if weight and likeness.same_setting and "lead" not in likeness.same | likeness.reworded | likeness.conflicts:
            return True  # an export of ids and a few other columns
        if weight and "lead" in likeness.same | likeness.reworded and "reported" not in likeness.conflicts:
            is_relabelled = len(likeness.conflicts & {"asset", "workshop"}) == 1
            if is_relabelled and not likeness.same.isdisjoint(("reported", "cause", "repair")):
                return True  # a renamed workshop or a corrected asset
        if weight and likeness.same >= {"lead", "asset"} and row.reported and keys.day(row) == keys.day(old.case):
            return "workshop" not in likeness.conflicts  # a corrected time of day
        agrees = likeness.shares_text or likeness.score > 0
        return agrees and (likeness.same_setting or weight > 1) and likeness.score + weight >= _ALIKE

    def _ids_allow(self, old: Case, new: Case) -> bool:
        """A column of row numbers shifts, and it stands in for the id in an export that lacks one."""
        if not old.id or not new.id or same_id(old.id, new.id):
            return True
        if self._stored_count and old.id.isdecimal() and (self._is_row_number(new.id) or outranks(new.id, old.id)):
            return True
        return self._is_row_number(new.id) and outranks(old.id, new.id)

    def _is_row_number(self, id: str) -> bool:
        return self._rows_count and id.isdecimal()

    def _id_weight(self, row: Case) -> int:
        return 0 if self._is_row_number(row.id) else 1 + is_distinctive(row.id)
