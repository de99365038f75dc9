"""SIGKILL during an import, a training run and a record. Until it comes, none of them holds up an answer."""

import asyncio
import itertools
import multiprocessing
import os
import shutil
import signal
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.opening import open_site
from bot.settings import Settings
from tests.bot.plant import write_table
from tests.delivery.server import Server
from tests.faults.killed_turn import die_after, talk
from tests.faults.rig import Commands, cases_of, fan_log, post, say, status_of
from tests.models.samples import make_examples, write_encoder


async def test_an_import_is_killed_and_then_the_server(home):
    commands, log = Commands(home, {}), fan_log(home / "fans.csv", 5)
    async with Server(home, {}) as server:
        await say(server, "P-01 pump noisy")
        assert "I will record" in await say(server, "fixed 1")
        async with commands.frozen_after("graph.upkeep.save_index", "import", log):
            yes = asyncio.create_task(say(server, "yes"))
            assert await cases_of(server, "Bearing worn") == 8
            assert not yes.done()
        assert "Saved as CHAT-1" in await yes
        assert await cases_of(server, "Blade cracked", "fan vibrating") == 0

        await server.kill()
        assert (await commands.run("import", log)).returncode == 0
        await server.start()
        assert await cases_of(server, "Bearing worn") == 9
        assert await cases_of(server, "Blade cracked", "fan vibrating") == 5
    assert server.log.read_text() == ""
    assert len(list((home / "index").iterdir())) <= 2


@pytest.mark.parametrize(("before", "text", "cases"), [((), "yes", 1), (("yes",), "undo", 0)])
def test_a_turn_that_is_killed_at_any_write_and_sent_again_counts_once(home, tmp_path_factory, before, text, cases):
    talk(home, "P-01 pump noisy", "fixed 1", *before)
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload([die_after.__module__])
    for writes in itertools.count(1):
        copy = shutil.copytree(home, tmp_path_factory.mktemp("killed"), dirs_exist_ok=True)
        turn = processes.Process(target=die_after, args=(writes, copy, text))
        turn.start()
        turn.join()
        _, answer = talk(copy, text, "pump noisy")
        assert f"{8 + cases} cases)" in answer, writes
        with open_site(Settings(home=copy)) as site:
            assert sum(bool(stored.case.recorded_by) for stored in site.store.all_cases()) == cases, writes
        if turn.exitcode != -signal.SIGKILL:
            break
    assert (turn.exitcode, writes > 4) == (0, True)


async def test_a_killed_training_run_goes_on_and_a_worker_takes_up_its_model(home):
    rows = [("text", "label"), *((example.text, example.category) for example in make_examples(100, seed=1))]
    train = ["train", "classifier", "--data", write_table(home / "labels.csv", rows), "--epochs", 3, "--device", "cpu"]
    train += ["--encoder", write_encoder(home / "encoder")]
    commands = Commands(home, {"OMP_NUM_THREADS": "1"})
    async with Server(home, {}) as worker:
        async with commands.frozen_after("nlu_models.training.trainer.Trainer.save", *train):
            assert await cases_of(worker, "Bearing worn") == 8
        assert not _runs_a_model(worker)
        again = CliRunner().invoke(app, list(map(str, train)), env={"FAULTBOT_HOME": str(home)})  # torch is loaded
        assert "Version 1 now serves" in again.stdout, again.stderr
        assert ("Epoch 1 of" in again.stderr, "Epoch 3 of" in again.stderr) == (False, True)
        assert (await cases_of(worker, "Bearing worn"), _runs_a_model(worker)) == (8, True)


async def test_a_chart_holds_up_nobody_and_its_process_may_be_killed(home):
    async with Server(home, {}) as server:
        [said] = await post(server, "chart of faults by month in 2026")
        assert await status_of(said["image"]) == 200
        [drawer] = [pid for pid in _children(server) if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()]
        os.kill(drawer, signal.SIGSTOP)
        try:
            chart = asyncio.create_task(status_of(said["image"]))
            assert await cases_of(server, "Bearing worn") == 8
            assert not chart.done()
        finally:
            os.kill(drawer, signal.SIGKILL)
        assert (await chart, await status_of(said["image"])) == (503, 200)


def _runs_a_model(server: Server) -> bool:
    return "onnxruntime" in Path(f"/proc/{server.process.pid}/maps").read_text()


def _children(server: Server) -> list[int]:
    pid = server.process.pid
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
