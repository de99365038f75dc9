import asyncio
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import AsyncExitStack, closing
from dataclasses import replace

import pytest
import torch
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from bot.model_server import batching, following
from bot.model_server.app import build_app
from bot.model_server.engine import choose_engine, torch_engine
from bot.settings import Settings
from nlu_models.errors import UserError
from nlu_models.serving.card import ONNX_FILE
from nlu_models.serving.onnx_runner import OnnxRunner
from nlu_models.serving.prediction import Prediction
from nlu_models.serving.registry import Registry, Version
from nlu_models.serving.remote import RemoteModels
from nlu_models.serving.serving_models import ServingModels
from tests.models.samples import make_examples

TEXT = "1, pump noisy"
TEXTS = [example.text for example in make_examples(150, seed=2)]
CPU = choose_engine("cpu")


@pytest.fixture
def registry(tmp_path, joint_folder, monkeypatch):
    """Version 1 is joint, and serves; version 2 is only a classifier."""
    monkeypatch.setattr(following, "SECONDS_BETWEEN_LOOKS", 0.01)
    registry = Registry(tmp_path / "models")
    for jobs in (["extractor", "classifier"], ["classifier"]):
        registry.add(shutil.copytree(joint_folder, registry.root / "new"), Version(jobs, "today", "a test", {}))
    registry.serve(1)
    return registry


@pytest.fixture
async def running():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def start(registry, running):
    """Starts a server on loopback, and gives a plain HTTP client of it."""

    async def start(engine=CPU, token=None, port=0, app=None):
        server = TestServer(app or build_app(registry, engine, token), host="127.0.0.1", port=port)
        return await running.enter_async_context(TestClient(server))

    return start


@pytest.fixture
def connect(running):
    """Gives the `predict` of a new RemoteModels, to be awaited."""

    def connect(port, token=None, timeout=30):
        remote = RemoteModels(f"http://127.0.0.1:{port}/", token, timeout, retry_every=0.01)
        running.callback(remote.close)
        return lambda texts: asyncio.to_thread(remote.predict, texts)

    return connect


class Gate:
    """A real runner that is held up until the gate opens, and fails on long windows."""

    def __init__(self):
        self.opened = threading.Event()
        self.batches = []
        self.engine = replace(CPU, open_runner=self._open, threads=1, batch_texts=4)

    def _open(self, folder):
        runner = OnnxRunner(folder)

        def run(windows):
            self.batches.append(len(windows))
            self.opened.wait(30)
            if any(len(pieces) > 100 for pieces in windows):
                raise MemoryError("out of memory")
            return runner(windows)

        return run


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.005)


async def until_predicted(predict):
    async with asyncio.timeout(30):
        while (found := await predict([TEXT])) == [Prediction()]:
            await asyncio.sleep(0.005)
    return found[0]


async def versions(http):
    return (await (await http.get("/health")).json())["versions"]


async def test_remote_predictions_are_the_local_ones(registry, start, connect):
    texts = [*TEXTS, TEXTS[0], "", "💥 2, 油泵 torn \ud83d", "😀" * 4000, "1, pump noisy " * 280]
    found = await connect((await start()).port)([*texts, "x" * 4001])
    local = ServingModels(registry).predict(texts)
    assert found == [*local, Prediction()]
    assert [entity.confidence for entity in found[0].entities] == [entity.confidence for entity in local[0].entities]


async def test_the_torch_engine_agrees_with_onnx(registry, start, connect):
    found = await connect((await start(torch_engine("cpu"))).port)(TEXTS)
    pairs = zip(found, ServingModels(registry).predict(TEXTS), strict=True)
    assert sum((one.entities, one.category) == (other.entities, other.category) for one, other in pairs) >= 145


def test_without_a_gpu_auto_is_onnx_and_cuda_is_refused(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_engine("auto") == CPU
    with pytest.raises(UserError, match="finds no GPU"):
        choose_engine("cuda")


async def test_requests_that_wait_are_batched_and_a_failure_stays_with_its_own(registry):
    gate = Gate()
    batcher = batching.Batcher(ServingModels(registry, gate.engine.open_runner).predict, threads=1, batch_texts=4)
    working = asyncio.create_task(batcher.run())
    lone = batcher.submit(TEXTS[:1])
    await until(lambda: gate.batches)
    requests = [TEXTS[1:3], TEXTS[3:4], TEXTS[4:5], ["pump " * 110], TEXTS[5:6]]
    answers = [lone, *map(batcher.submit, requests)]
    answers.pop(2).cancel()
    gate.opened.set()
    *first, failed, last = await asyncio.gather(*answers, return_exceptions=True)
    working.cancel()
    assert gate.batches == [1, 4, 2, 1, 1]
    assert isinstance(failed, MemoryError)
    assert [*first, last] == list(map(ServingModels(registry).predict, [TEXTS[:1], TEXTS[1:3], TEXTS[4:5], TEXTS[5:6]]))


async def test_a_full_queue_refuses_while_health_still_answers(start, monkeypatch):
    monkeypatch.setattr(batching, "MOST_WAITING", 2)
    gate = Gate()
    http = await start(gate.engine)

    def post():
        return asyncio.ensure_future(http.post("/predict", json={"texts": [TEXT]}))

    posts = [post()]
    await until(lambda: gate.batches)
    posts += [post(), post(), post()]
    await until(lambda: any(sent.done() for sent in posts))
    assert await versions(http) == {"extractor": 1, "classifier": 1}
    gate.opened.set()
    assert sorted(response.status for response in await asyncio.gather(*posts)) == [200, 200, 200, 503]


async def test_versions_are_swapped_and_rolled_back_without_a_lost_request(registry, start, connect):
    http = await start()
    predict = connect(http.port)

    async def ask_until_serving(classifier):
        async with asyncio.timeout(30):
            while True:
                found = await asyncio.gather(*(predict([TEXT]) for _ in range(4)))
                assert [prediction.category for [prediction] in found] == ["noise"] * 4
                if (await versions(http))["classifier"] == classifier:
                    return

    registry.serve(2)
    await ask_until_serving(2)
    registry.roll_back()
    await ask_until_serving(1)


async def test_a_damaged_version_is_logged_once_and_the_old_one_answers(registry, start, connect, caplog):
    http = await start()
    (registry.folder(2) / ONNX_FILE).write_bytes(b"cut short")
    registry.serve(2)
    await until(lambda: "models rollback" in caplog.text)
    await asyncio.sleep(0.1)
    assert (await connect(http.port)([TEXT]))[0].category == "noise"
    assert await versions(http) == {"extractor": 1, "classifier": 1}
    assert caplog.text.count("models rollback") == 1


async def test_bad_requests_are_refused_with_the_reason(start):
    http = await start()
    for request, status, reason in [
        ({"data": b"{"}, 400, "not JSON"),
        ({"json": {"texts": "pump"}}, 400, "list of strings"),
        ({"json": {"texts": [1]}}, 400, "list of strings"),
        ({"json": {"texts": ["a"] * 65}}, 400, "at most 64"),
        ({"json": {"texts": ["a" * 2001] * 2}}, 400, "4,000 characters"),
        ({"json": {"texts": ["a" * 70_000]}}, 413, "too large"),
        ({"json": {"texts": []}, "headers": {"Origin": "http://localhost:1"}}, 403, "Without a token"),
    ]:
        response = await http.post("/predict", **request)
        assert response.status == status
        assert reason in (await response.json())["error"]


async def test_a_wrong_token_gets_no_predictions_and_is_not_logged(start, connect, caplog):
    http = await start(token="right")
    assert (await connect(http.port, "right")([TEXT]))[0].category == "noise"
    assert await connect(http.port, "hunter2")([TEXT]) == [Prediction()]
    assert "status 401" in caplog.text
    assert "hunter2" not in caplog.text


async def test_an_outage_is_logged_once_and_ends_by_itself(start, connect, caplog):
    http = await start()
    port = http.port
    predict = connect(port)
    await until_predicted(predict)
    await http.close()
    assert await asyncio.gather(*(predict([TEXT]) for _ in range(20))) == [[Prediction()]] * 20
    await start(port=port)
    assert (await until_predicted(predict)).category == "noise"
    assert [caplog.text.count(words) for words in ("The rules answer", "answers again")] == [1, 1]


async def test_one_connection_is_kept_and_a_restart_between_messages_loses_none(registry, start, connect):
    async def note_caller(request, response):
        callers.add(request.transport.get_extra_info("peername"))

    callers = set()
    app = build_app(registry, CPU, None)
    app.on_response_prepare.append(note_caller)
    http = await start(app=app)
    port = http.port
    predict = connect(port)
    before = [await predict([TEXT]) for _ in range(3)]
    assert len(callers) == 1
    await http.close()
    await start(port=port)
    assert await predict([TEXT]) == before[0] != [Prediction()]


def test_only_the_first_message_waits_for_a_silent_server():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with closing(RemoteModels(url, timeout=0.05, retry_every=60)) as remote:
            assert [remote.predict([TEXT]) for _ in range(5)] == [[Prediction()]] * 5
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()


@pytest.mark.parametrize("answer", ["<html>", "[]", '{"predictions": []}', '{"predictions": [{"entities": [1]}]}'])
async def test_a_server_that_talks_nonsense_counts_as_down(start, connect, caplog, answer):
    async def reply(request):
        return web.Response(text=answer)

    app = web.Application()
    app.add_routes([web.post("/predict", reply)])
    assert await connect((await start(app=app)).port)([TEXT]) == [Prediction()]
    assert "not a list of predictions" in caplog.text


def test_the_command_serves_without_torch_and_needs_a_token_beyond_loopback(registry):
    program = "import sys; sys.modules['torch'] = None; from bot.cli import main; main()"
    command = [sys.executable, "-c", program, "model-server", "--port", "0"]
    env = {name: value for name, value in os.environ.items() if not name.startswith("FAULTBOT_")}
    env["FAULTBOT_HOME"] = str(registry.root.parent)
    refused = subprocess.run([*command, "--host", "0.0.0.0"], env=env, capture_output=True, text=True, timeout=60)
    assert refused.returncode == 1
    assert "Set FAULTBOT_MODEL_SERVER__TOKEN" in refused.stderr

    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"on cpu at (http://127\.0\.0\.1:\d+)", server.stdout.readline())[1]
            with closing(RemoteModels(url, timeout=30)) as remote:
                assert remote.predict([TEXT])[0].category == "noise"
        finally:
            server.terminate()
    assert server.returncode == 0


def test_the_settings_come_from_variables_and_are_checked(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("FAULTBOT_MODEL_SERVER__URL", "http://127.0.0.1:5006")
    monkeypatch.setenv("FAULTBOT_MODEL_SERVER__TOKEN", "12345")
    settings = Settings(home=tmp_path).model_server
    assert (settings.url, settings.secret_token) == ("http://127.0.0.1:5006", "12345")
    assert "MODEL_SERVER" not in caplog.text
    for url in ("localhost:5006", "http://localhost:port", "http://ann:pw@localhost", "http://local host"):
        monkeypatch.setenv("FAULTBOT_MODEL_SERVER__URL", url)
        with pytest.raises(UserError, match=r"model_server\.url: give an address"):
            Settings(home=tmp_path)
