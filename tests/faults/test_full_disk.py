"""A limit on file size stands in for a full disk. benchmarks/faults.py fills a real one."""

from functools import partial
from resource import RLIM_INFINITY, RLIMIT_FSIZE, prlimit, setrlimit

import pytest

from bot.state.sqlite import SqliteState
from nlu_models.errors import UserError
from tests.delivery.server import Server
from tests.faults.rig import AWAY, Commands, cases_of, fan_log, say, status_of


async def test_answers_go_on_and_a_yes_saves_what_was_last_read_back(home):
    async with Server(home, {}) as server:
        await say(server, "P-01 pump noisy")
        assert "Bearing worn" in await say(server, "fixed 1")
        prlimit(server.process.pid, RLIMIT_FSIZE, (4096, RLIM_INFINITY))
        assert "Impeller cracked" in await say(server, "fixed 2")
        for _ in range(5):
            assert AWAY in await say(server, "yes")
        await say(server, "pump noisy", "bo")
        assert "Shaft bent" in await say(server, "more", "bo")

        prlimit(server.process.pid, RLIMIT_FSIZE, (RLIM_INFINITY, RLIM_INFINITY))
        assert "Saved as CHAT-1" in await say(server, "yes")
        assert (await cases_of(server, "Bearing worn"), await cases_of(server, "Impeller cracked")) == (8, 5)
        log = server.log.read_text().splitlines()

        assert await status_of(f"{server.url}/health") == 200
        prlimit(server.process.pid, RLIMIT_FSIZE, (4096, RLIM_INFINITY))
        assert await status_of(f"{server.url}/health") == 503
    assert ["free space" in line for line in log] == [True, True], log


async def test_an_import_that_finds_no_room_changes_nothing_and_leaves_nothing(home):
    commands, log = Commands(home, {}), fan_log(home / "fans.csv", 300)
    [index] = (home / "index").iterdir()
    full = await commands.run("import", log, preexec_fn=partial(setrlimit, RLIMIT_FSIZE, (33_000, 33_000)))
    assert (full.returncode, full.stdout, list(index.parent.iterdir())) == (1, "", [index])
    assert "Nothing was changed" in full.stderr.splitlines()[-1]
    assert "300 added" in (await commands.run("import", log)).stdout


def test_only_a_damaged_file_of_conversations_is_said_to_be_deletable(tmp_path):
    with pytest.raises(UserError, match="free space"):
        SqliteState(tmp_path / "missing")
    (tmp_path / "conversations.db").write_text("not a database" * 100)
    with pytest.raises(UserError, match="can be deleted"):
        SqliteState(tmp_path)
