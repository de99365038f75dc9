"""Real workers, while Redis or Neo4j is away. benchmarks/faults.py stops each server under load."""

import asyncio

import pytest

from bot.opening import wait_for_store
from bot.settings import Settings
from graph.store.neo4j.store import STAMP_SECONDS
from nlu_models.errors import UserError
from tests.bot.plant import write_plant
from tests.delivery.rig import until
from tests.delivery.server import Server
from tests.faults.relay import Relay
from tests.faults.rig import AWAY, FORGOT, Commands, cases_of, fan_log, on_neo4j, post, say, status_of
from tests.neo4j_server import PASSWORD
from tests.redis_server import running_redis


@pytest.fixture
def redis():
    with running_redis() as server:
        yield server


@pytest.fixture
def relay(neo4j_uri) -> Relay:
    return Relay(int(neo4j_uri.rpartition(":")[2]))


async def test_a_server_starts_and_answers_without_redis(home, redis):
    redis.stop()
    async with Server(home, {"FAULTBOT_REDIS__URL": redis.url}) as server:
        assert await status_of(f"{server.url}/health") == 503
        redis.start()
        await say(server, "P-01 pump noisy")
        await say(server, "fixed 1")

        redis.stop()
        assert FORGOT in await say(server, "yes")
        assert FORGOT in await say(server, "more", "bo")
        for _ in range(10):
            assert "Bearing worn" in await say(server, "pump noisy", "bo")
            assert await status_of(f"{server.url}/api/pushes") == 503
        assert "Shaft bent" in await say(server, "more", "bo")
        assert "image" in (await post(server, "chart of faults by month in 2026", "bo"))[0]

        redis.start()
        assert "Saved as CHAT-1" in await say(server, "yes")
        assert await status_of(f"{server.url}/health") == 200
    log = server.log.read_text().splitlines()
    assert len(log) < 10 and all("Cannot reach Redis" in line for line in log), log


async def test_two_workers_on_neo4j_and_redis_share_everything_and_outlast_an_outage(tmp_path, relay, redis):
    await relay.open()
    variables = on_neo4j(f"bolt://127.0.0.1:{relay.port}") | {"FAULTBOT_REDIS__URL": redis.url}
    commands = Commands(tmp_path, variables)
    async with Server(tmp_path, variables) as one, Server(tmp_path, variables) as other:
        assert (await commands.run("import", *write_plant(tmp_path), fan_log(tmp_path / "f.csv", 3))).returncode == 0
        await say(one, "P-01 pump noisy")
        assert "Bearing worn" in await say(other, "fixed 1")
        await say(other, "P-01 pump noisy", "bo")
        assert "Impeller cracked" in await say(one, "fixed 2", "bo")

        relay.cut()
        await asyncio.sleep(STAMP_SECONDS)  # until then, what a worker has read still answers
        for worker in (one, other) * 5:
            assert AWAY in await say(worker, "yes")
            assert "暂时无法" in await say(worker, "主轴异响", "li")
            assert await status_of(f"{worker.url}/health") == 503
        await relay.open()

        saved = await asyncio.gather(say(one, "yes"), say(other, "yes"), say(other, "yes", "bo"))
        assert all("CHAT-" in text for text in saved), saved
        for worker in (one, other):
            assert (await cases_of(worker, "Bearing worn"), await cases_of(worker, "Impeller cracked")) == (9, 5)
    relay.cut()
    for worker in (one, other):
        log = worker.log.read_text()
        assert ("cannot be reached" in log, "Traceback" in log, len(log.splitlines()) < 10) == (True, False, True), log


async def test_a_start_waits_for_neo4j_but_not_with_a_wrong_password(tmp_path, relay, caplog):
    def wait(password: str) -> None:
        wait_for_store(Settings(home=tmp_path, neo4j={"uri": f"bolt://127.0.0.1:{relay.port}", "password": password}))

    waiting = asyncio.create_task(asyncio.to_thread(wait, PASSWORD))
    await until(lambda: "Waiting to start" in caplog.text or waiting.done())
    await relay.open()
    await waiting
    with pytest.raises(UserError, match="refused the user or password"):
        await asyncio.to_thread(wait, "wrong")
    relay.cut()
