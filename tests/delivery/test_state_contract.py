"""What both homes of the short-lived state must do."""

import math
import queue
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.state.protocol import Entry, Unavailable

LONG, BRIEF = 1000, 0.02


def fill(state, *names: str, queue: str = "q") -> None:
    """A name's first letter is its lane."""
    for name in names:
        assert state.queues.add(uuid.uuid4().hex, Entry(queue, name[0], {"name": name}))


def names(jobs) -> list[str]:
    return sorted(job.body["name"] for job in jobs)


def test_slots_are_shared_and_kept_exactly(state, reopen):
    slots = {"language": "zh", "shown": [1, 2.5, None], "text": "主轴 \ud83d\x00", "empty": {}, "big": 2**60}
    state.save_slots("wecom:张三 g", slots)
    assert (reopen().slots("wecom:张三 g"), state.slots("bo")) == (slots, {})


def test_a_lease_is_one_holders_until_released(state, reopen):
    other = reopen()
    assert state.hold_lease("robot", "a", LONG)
    assert not other.hold_lease("robot", "b", LONG)
    assert other.hold_lease("warnings", "b", LONG)
    other.release_lease("robot", "b")
    assert not other.hold_lease("robot", "b", LONG)
    assert state.hold_lease("robot", "a", LONG)
    state.release_lease("robot", "a")
    assert other.hold_lease("robot", "b", LONG)


def test_a_lease_runs_out_unless_renewed(state):
    for name in ("left", "renewed"):
        state.hold_lease(name, "a", BRIEF)
    state.hold_lease("renewed", "a", LONG)
    time.sleep(2 * BRIEF)
    assert state.hold_lease("left", "b", LONG)
    assert not state.hold_lease("renewed", "b", LONG)


def test_a_key_is_used_once_even_after_its_entry_is_gone(state, reopen):
    entry = Entry("q", "a", {"name": "a1"})
    assert [state.queues.add("k", entry), reopen().queues.add("k", entry)] == [True, False]
    [job] = state.queues.claim("q", "w", 9, LONG)
    assert state.queues.finish(job)
    assert not state.queues.add("k", entry)
    assert state.queues.lengths() == {}


def test_only_the_first_of_each_lane_is_claimed(state):
    queues = state.queues
    fill(state, "a1", "a2", "b1", "c1")
    fill(state, "a9", queue="other")
    assert queues.claim("q", "w", 0, LONG) == queues.claim("unknown", "w", 9, LONG) == []
    first = queues.claim("q", "w", 2, LONG)
    assert (names(first), names(queues.claim("q", "v", 9, LONG))) == (["a1", "b1"], ["c1"])
    assert queues.lengths() == {"q": 4, "other": 1}
    assert all(queues.finish(job) for job in first)
    assert names(queues.claim("q", "v", 9, LONG)) == ["a2"]


def test_a_postponed_entry_holds_up_only_its_own_lane(state):
    queues = state.queues
    fill(state, "a1", "a2", "b1", "b2")
    a, b = queues.claim("q", "w", 9, LONG)
    assert queues.postpone(a, a.body, LONG)
    assert queues.postpone(b, {"name": "b1 again"}, BRIEF)
    assert not queues.finish(a)
    time.sleep(2 * BRIEF)
    assert names(queues.claim("q", "v", 9, LONG)) == ["b1 again"]
    assert names(queues.claim("q", "u", 9, 0)) == ["b1 again"]


def test_a_stale_claim_is_taken_over_and_its_old_worker_is_shut_out(state):
    queues = state.queues
    fill(state, "a1")
    [old] = queues.claim("q", "w", 9, LONG)
    assert queues.amend(old, {"name": "a1 begun"})
    [new] = queues.claim("q", "v", 9, 0)
    assert new.body == {"name": "a1 begun"}
    queues.claim("q", "w", 9, LONG, [old])
    answer = Entry("out", "a", {})
    assert [queues.amend(old, {}), queues.postpone(old, {}, 0), queues.finish(old, [answer])] == [False] * 3
    assert [queues.finish(new, [answer]), queues.finish(new, [answer])] == [True, False]
    assert queues.lengths() == {"out": 1}


def test_a_renewed_claim_is_not_stale(state):
    fill(state, "a1", "b1")
    a, _ = state.queues.claim("q", "w", 9, LONG)
    time.sleep(0.3)
    assert names(state.queues.claim("q", "w", 9, 0.25, keep=[a])) == ["b1"]


def test_workers_share_the_work_and_each_lane_keeps_its_order(state, reopen):
    sent = [f"{lane}{n:02}" for n in range(15) for lane in "abcd"]
    fill(state, *sent)
    handled = []

    def work(queues) -> None:
        while queues.lengths():
            for job in queues.claim("q", str(id(queues)), 2, LONG):
                handled.append(job.body["name"])
                assert queues.finish(job)
            time.sleep(0.001)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, [reopen().queues for _ in range(3)]))
    assert sorted(handled, key=lambda name: name[0]) == sorted(sent)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(steps=st.lists(st.tuples(st.sampled_from(["add", "finish", "postpone", "die"]), st.sampled_from("abc"))))
def test_any_history_agrees_with_plain_lists(state, steps):
    name, queues = uuid.uuid4().hex, state.queues
    lanes = {lane: [] for lane in "abc"}
    for number, (step, lane) in enumerate(steps):
        jobs = {job.lane: job for job in queues.claim(name, f"w{number}", 9, 0)}
        assert names(jobs.values()) == [waiting[0] for waiting in lanes.values() if waiting]
        if step == "add":
            lanes[lane].append(f"{lane}{number}")
            fill(state, lanes[lane][-1], queue=name)
        elif step == "finish" and lanes[lane]:
            assert queues.finish(jobs[lane])
            lanes[lane].pop(0)
        elif step == "postpone" and lanes[lane]:
            assert queues.postpone(jobs[lane], jobs[lane].body, 0)
    assert queues.lengths().get(name, 0) == sum(map(len, lanes.values()))


def test_a_listener_hears_of_new_entries(state):
    heard = queue.SimpleQueue()
    with state.queues.listening(heard.put):
        for _ in range(1000):  # it may take a moment to start listening
            state.queues.add(uuid.uuid4().hex, Entry("q", uuid.uuid4().hex, {}))
            if not heard.empty():
                break
            time.sleep(0.01)
    assert heard.get_nowait() == "q"


def test_a_board_is_read_without_being_used_up(state, reopen):
    boards = state.boards
    assert [boards.pin(key, "b", {"key": key}) for key in "xyx"] == [True, True, False]
    (first, x), (second, y) = reopen().boards.read("b")
    assert (x, y, boards.read("b", first), boards.read("c")) == ({"key": "x"}, {"key": "y"}, [(second, y)], [])
    boards.unpin("c", first)
    boards.unpin("b", second)
    boards.pin("z", "b", {})
    assert [number > second for number, _ in boards.read("b")] == [False, True]


def test_a_tally_is_shared_and_forgets(state, reopen):
    state.tally.mark("chat", LONG)
    state.tally.mark("brief", BRIEF)
    time.sleep(3 * BRIEF)
    state.tally.mark("chat", LONG)
    tally = reopen().tally
    assert tally.age("chat", 1) >= 0
    assert 2 * BRIEF < tally.age("chat", 2) < LONG
    assert tally.age("chat", 3) == tally.age("brief", 1) == tally.age("other", 1) == math.inf


def test_a_safe_set_up_raises_no_concern(state):
    assert state.concerns() == []


def test_a_newer_format_in_redis_is_refused(redis_server, reopen):
    redis_server.client.set("faultbot:format", 2)
    with pytest.raises(Unavailable, match="Upgrade faultbot"):
        fill(reopen(), "a1")
