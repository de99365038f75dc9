"""The real server: what it counts, what it logs, and how it stops."""

import json
import os
import re
import subprocess
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from prometheus_client.parser import text_string_to_metric_families

from actions.asker import Role
from bot.people import People, Person
from tests.bot.conftest import COMMAND, ROOT, _without_the_developers_settings, site  # noqa: F401

TOKEN = "the-owners-token"


@contextmanager
def _serving(home, **variables: str) -> Iterator[tuple[subprocess.Popen, str]]:
    env = os.environ | {"FAULTBOT_HOME": str(home), "FAULTBOT_TOKEN": TOKEN} | variables
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*COMMAND, "serve", "--port", "0"], env=env, cwd=ROOT, **pipes) as server:
        try:
            yield server, re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


def _call(url: str, token: str = TOKEN, **body: str) -> str:
    request = Request(url, json.dumps(body).encode() if body else None, {"Authorization": f"Bearer {token}"})
    with build_opener(ProxyHandler({})).open(request, timeout=120) as response:
        return response.read().decode()


def test_messages_are_counted_and_logged_without_words_or_names(site):  # noqa: F811
    people = People(site.store.ledger)
    people.set(Person("web:annabel", Role.TECHNICIAN, None, "Annabel"))
    anns = people.new_token("web:annabel")
    with _serving(site.home, FAULTBOT_LOG__FORMAT="json", FAULTBOT_LOG__LEVEL="info") as (server, address):
        for text in ("pump noisy", "主轴异响", "the zeppelin is wobbling", "x" * 5000, "repair cost this year"):
            _call(f"{address}/webhooks/rest/webhook", anns, message=text)
        for token, status in (("wrong", "401"), (anns, "403")):
            with pytest.raises(HTTPError, match=status):
                _call(f"{address}/metrics", token)
        page = _call(f"{address}/metrics")
        server.terminate()
        logged = server.stderr.read()
    found = {
        " ".join([sample.name.removeprefix("faultbot_"), *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(page)
        for sample in family.samples
    }
    assert {name: value for name, value in found.items() if re.match(r"\w+_total ", name) and "python" not in name} == {
        "messages_total web diagnose answered": 2,
        "messages_total web diagnose no_answer": 1,
        "messages_total web other unreadable": 1,
        "messages_total web history refused": 1,
        "http_errors_total 401": 1,
        "http_errors_total 403": 1,
    }
    assert (found["reply_seconds_count diagnose"], found["cases"], found["logged_errors_total"]) == (3, 34, 0)
    assert [json.loads(line)["message"] for line in logged.splitlines()] == ["Replied"] * 5
    assert not re.search(f"annabel|pump|主轴|zeppelin|{TOKEN}|{anns}", page + logged)


def test_sigterm_under_load_loses_no_reply_that_was_made(site):  # noqa: F811
    replies, is_busy = [], threading.Event()

    def ask(sender: int) -> None:
        with suppress(OSError):
            while True:
                replies.append(_call(f"{address}/webhooks/rest/webhook", sender=str(sender), message="pump noisy"))
                if len(replies) > 30:
                    is_busy.set()

    with _serving(site.home, FAULTBOT_LOG__LEVEL="info") as (server, address), ThreadPoolExecutor(8) as users:
        asking = [users.submit(ask, sender) for sender in range(8)]
        assert is_busy.wait(120)
        server.terminate()
        logged = server.stderr.read().splitlines()
        assert server.wait() == 0
    assert [user.result() for user in asking] == [None] * 8
    assert all("Bearing worn" in reply for reply in replies)
    assert len(logged) == len(replies)
