from contextlib import closing

from bot.failure_log import QUIET_SECONDS, FailureLog
from bot.memory import Memory
from bot.state.protocol import Unavailable
from bot.state.sqlite import SqliteState


def test_a_failure_is_logged_once_a_minute_with_its_count_and_only_a_bug_with_a_traceback(caplog):
    now = 0
    failures = FailureLog(lambda: now)
    for now in (0, 1, 2, QUIET_SECONDS):  # noqa: B007
        failures.note("Could not", Unavailable("It is away."))
        failures.note("Could not", KeyError("bug"))
    assert [(record.getMessage(), bool(record.exc_info)) for record in caplog.records] == [
        ("Could not: It is away.", False),
        ("Could not", True),
        ("Could not (and 2 more since this was last logged): It is away.", False),
        ("Could not (and 2 more since this was last logged)", True),
    ]


def test_unsaved_slots_are_bounded_and_give_way_to_another_workers_later_turn(tmp_path, monkeypatch):
    def fail(*_):
        raise Unavailable("It is away.")

    monkeypatch.setattr("bot.memory.MOST_UNSAVED", 2)
    with closing(SqliteState(tmp_path)) as state:
        ours, theirs = Memory(state), Memory(state)
        ours.keep("ann", {"turn": 1})
        with monkeypatch.context() as patch:
            patch.setattr(state, "save_slots", fail)
            for name in ("bo", "cy", "ann"):
                ours.keep(name, {"turn": 2})
        assert [ours.recall(name) for name in ("bo", "cy", "ann")] == [{}, {"turn": 2}, {"turn": 2}]
        theirs.keep("ann", {"turn": 3})
        assert ours.recall("ann") == {"turn": 3}
