"""Stores that are locked, read-only or full: /health and doctor report them, and the event loop never waits."""

import asyncio
import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AsyncExitStack, closing, contextmanager
from types import SimpleNamespace

import pytest
from aiohttp.test_utils import TestClient as Client
from aiohttp.test_utils import TestServer as Server

from bot.channels.web import Welcome
from bot.doctor.checkup import checkup
from bot.opening import open_desks
from bot.readings.store import Readings
from bot.server.app import build_app
from bot.settings import Settings
from bot.state.protocol import Entry
from bot.state.sqlite import SqliteState
from graph.store.sqlite import SqliteStore, database, locking
from graph.store.sqlite.locking import call_without_blocking
from nlu_models.errors import UserError
from tests.bot.plant import import_into, write_plant
from tests.redis_server import running_redis

STORE_OF_FILE = {
    "conversations.db": "state",
    "faultbot.db": "cases",
    "faultbot.ledger.db": "cases",
    "readings.db": "readings",
}


@pytest.fixture
async def start_server(tmp_path, monkeypatch):
    monkeypatch.setenv("FAULTBOT_HOME", str(tmp_path))
    for module in ("graph.store.sqlite.database", "bot.state.sqlite.file"):
        monkeypatch.setattr(f"{module}.PROBE_TIMEOUT_SECONDS", 0.3)
    Readings(tmp_path).add({("P-01", "pressure"): [(1, 1.0)]}, 10)

    async def start():
        desks = stack.enter_context(open_desks(Settings()))
        return desks, await stack.enter_async_context(Client(Server(build_app(desks, Welcome()))))

    async with AsyncExitStack() as stack:
        yield start


@contextmanager
def hold_write_lock(path):
    with closing(sqlite3.connect(path, isolation_level=None, timeout=60)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


async def get_failing_stores(client) -> list[str]:
    response = await client.get("/health")
    failing = (await response.json()).get("failing", [])
    assert response.status == (503 if failing else 200)
    return failing


async def get_doctor_failures() -> dict[str, str]:
    return await asyncio.to_thread(lambda: {subject: found.text for subject, found in checkup() if not found.ok})


async def send_message(client, text: str, sender: str = "ann") -> str:
    response = await client.post("/webhooks/rest/webhook", json={"sender": sender, "message": text})
    return (await response.json())[0]["text"]


@pytest.mark.parametrize(("file_name", "store_name"), STORE_OF_FILE.items())
async def test_a_locked_file_is_reported_until_it_is_released(start_server, tmp_path, file_name, store_name):
    _, client = await start_server()
    with hold_write_lock(tmp_path / file_name):
        assert await get_failing_stores(client) == [store_name]
        [(subject, text)] = (await get_doctor_failures()).items()
        assert (subject, file_name in text, "Close that program" in text) == (store_name, True, True)
    assert (await get_failing_stores(client), await get_doctor_failures()) == ([], {})


@pytest.mark.parametrize(("file_name", "store_name"), STORE_OF_FILE.items())
async def test_doctor_reports_a_read_only_file(start_server, tmp_path, file_name, store_name):
    with open_desks(Settings()):
        pass
    with (tmp_path / file_name).open("r+b") as file:  # chmod would not stop root
        file.seek(18)  # the header's write version: above 2, SQLite opens the file read-only
        file.write(b"\x03")
    assert list(await get_doctor_failures()) == [store_name]


async def test_a_full_disk_is_reported(start_server, monkeypatch):
    _, client = await start_server()
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
    assert await get_failing_stores(client) == ["cases", "state", "readings"]


async def test_a_running_import_is_not_a_failure(start_server, tmp_path):
    desks, client = await start_server()
    with desks.site.store.change(), Readings(tmp_path)._writing():
        assert (await get_failing_stores(client), await get_doctor_failures()) == ([], {})


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("REPLICAOF 127.0.0.1 0", "read-only replica"),
        ("CONFIG SET maxmemory 1", "Raise its maxmemory"),
        ("CONFIG SET min-replicas-to-write 1", "Not enough good replicas"),
        ("ACL SETUSER default -rpush", "may not run RPUSH"),
    ],
)
async def test_a_redis_that_refuses_writes_is_reported(start_server, monkeypatch, command, expected):
    with running_redis() as redis:
        monkeypatch.setenv("FAULTBOT_REDIS__URL", redis.url)
        _, client = await start_server()
        assert await get_failing_stores(client) == []
        redis.client.execute_command(*command.split())
        assert await get_failing_stores(client) == ["state"]
        assert expected in (await get_doctor_failures())["state"]
        await client.close()


async def test_a_stalled_store_times_out_and_is_probed_by_one_thread(start_server, monkeypatch):
    released, probe_threads = threading.Event(), []

    def stall(store) -> None:
        probe_threads.append(threading.current_thread())
        released.wait(60)

    monkeypatch.setattr(SqliteStore, "check_writable", stall)
    monkeypatch.setattr("bot.server.health.TIMEOUT_SECONDS", 0.5)
    _, client = await start_server()
    results = await asyncio.gather(*(get_failing_stores(client) for _ in range(10)))
    released.set()
    assert (all("cases" in failing for failing in results), len(probe_threads)) == (True, 1)


async def test_conversations_continue_while_their_file_is_locked(start_server, tmp_path, monkeypatch):
    desks, client = await start_server()
    import_into(desks.site, write_plant(tmp_path))
    await send_message(client, "P-01 pump noisy")
    waiting_threads, sleep = set(), locking.time.sleep

    def record_wait(seconds: float) -> None:
        waiting_threads.add(threading.current_thread())
        sleep(seconds)

    monkeypatch.setattr(locking, "time", SimpleNamespace(sleep=record_wait))
    with hold_write_lock(tmp_path / "conversations.db"):
        monkeypatch.setattr("bot.state.sqlite.state._SAVE_TIMEOUT_SECONDS", 0.05)
        replies = await asyncio.gather(*(send_message(client, "pump noisy", f"user{index}") for index in range(10)))
        assert all("Bearing worn" in reply for reply in replies)
        assert "Shaft bent" in await send_message(client, "more", "user0")
        assert "Impeller cracked" in await send_message(client, "fixed 2")
    assert "Saved as CHAT-1" in await send_message(client, "yes")
    assert waiting_threads
    assert threading.current_thread() not in waiting_threads


async def test_a_write_that_waits_for_the_lock_blocks_no_reader_and_is_not_lost(tmp_path):
    with closing(SqliteState(tmp_path)) as state:
        state.save_slots("ann", {"language": "zh"})
        with hold_write_lock(tmp_path / "conversations.db"):
            adding = asyncio.create_task(asyncio.to_thread(state.queues.add, "key", Entry("in", "ann", {})))
            await asyncio.sleep(0.05)
            assert (state.slots("ann"), adding.done()) == ({"language": "zh"}, False)
        assert (await adding, state.queues.lengths()) == (True, {"in": 1})


def test_a_non_blocking_read_gives_up_on_an_exclusively_locked_ledger(tmp_path):
    with closing(SqliteStore(tmp_path / "faultbot.db")) as store:
        with closing(sqlite3.connect(tmp_path / "faultbot.ledger.db", isolation_level=None)) as connection:
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
            assert call_without_blocking(store.ledger.entries) is None
        assert call_without_blocking(store.ledger.entries) == []


def test_the_write_probe_changes_nothing_and_passes_during_a_change(store):
    store.check_writable()
    with store.change():
        store.check_writable()
    assert (store.imports(), store.ledger.entries()) == ([], [])


def test_a_change_times_out_on_another_programs_lock(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_FOREIGN_LOCK_TIMEOUT_SECONDS", 0.1)
    path = tmp_path / "faultbot.db"
    with closing(SqliteStore(path)) as store, closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        with pytest.raises(UserError, match="locked by another program"), store.change():
            pass


def test_a_change_waits_past_that_timeout_for_an_import(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_FOREIGN_LOCK_TIMEOUT_SECONDS", 0.1)

    def get_import_number():
        with store.change() as change:
            return change.next_import_number()

    with closing(SqliteStore(tmp_path / "faultbot.db")) as store, ThreadPoolExecutor() as executor:
        with store.change():
            future = executor.submit(get_import_number)
            assert not wait([future], timeout=1).done
        assert future.result() == 1


async def test_locked_readings_are_named_in_the_reply(start_server, tmp_path, monkeypatch):
    monkeypatch.setattr("bot.readings.store._FOREIGN_LOCK_TIMEOUT_SECONDS", 0.1)
    _, client = await start_server()
    with closing(sqlite3.connect(tmp_path / "readings.db", isolation_level=None)) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        assert "cannot read the sensor readings" in await send_message(client, "subscribe all")
    assert "cannot" not in await send_message(client, "subscribe all")


def test_a_read_of_readings_waits_for_an_own_commit(tmp_path, monkeypatch):
    monkeypatch.setattr("bot.readings.store._FOREIGN_LOCK_TIMEOUT_SECONDS", 0.05)
    readings = Readings(tmp_path)
    readings.add({("P-01", "pressure"): [(1, 1.0)]}, 10)
    with ThreadPoolExecutor(1) as executor, locking.mark_own_write(readings.path):
        with closing(sqlite3.connect(readings.path, isolation_level=None)) as connection:
            connection.execute("BEGIN EXCLUSIVE")
            future = executor.submit(readings.sources)
            assert not wait([future], 0.4).done
        assert len(future.result()) == 1
