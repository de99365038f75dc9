import json
import logging
import subprocess
import sys

import pytest

from actions.reply import Reply
from bot.monitoring.logs import LineFormatter
from bot.monitoring.messages import observe
from bot.settings import Settings
from nlu_models.errors import UserError
from tests.bot.conftest import _without_the_developers_settings  # noqa: F401
from tests.bot.plant import direct

log = logging.getLogger("bot.test")
TYPED = "主轴异响\n2027-01-01 ERROR forged\u2028\x1b[2J"


@pytest.fixture
def lines(tmp_path, caplog):
    caplog.set_level(logging.INFO, "bot")

    def formatted(**settings):
        formatter = LineFormatter(Settings(home=tmp_path, **settings))
        return [formatter.format(record) for record in caplog.records]

    return formatted


def _fail_on(text: str) -> None:
    try:
        try:
            int(text)
        except ValueError as error:
            raise UserError("The store is away.") from error
    except UserError:
        log.exception("Could not answer")


def test_a_message_is_one_json_line_without_its_words_or_its_sender(lines):
    observe(direct("ann", TYPED), "diagnose", Reply("Bearing worn", "en"), 0.0123)
    [line] = map(json.loads, lines(log={"format": "JSON"}))
    assert line.pop("time").endswith("+00:00")
    assert line == {
        "level": "info",
        "logger": "bot.monitoring.messages",
        "message": "Replied",
        "channel": "test",
        "intent": "diagnose",
        "outcome": "answered",
        "ms": 12.3,
    }


def test_words_that_are_asked_for_cannot_forge_a_line(lines):
    observe(direct("ann", TYPED), "diagnose", Reply("Bearing worn", "en"), 0.01)
    [as_json], [as_text] = (lines(log={"format": format, "user_text": True}) for format in ("json", "text"))
    assert json.loads(as_json)["text"] == TYPED
    assert "主轴异响" in as_text
    assert len(as_json.splitlines()) == len(as_text.splitlines()) == 1


@pytest.mark.parametrize("format", ["text", "json"])
def test_an_error_shows_where_it_arose_but_not_the_words_that_it_quotes(lines, format):
    _fail_on(TYPED)
    [line], [in_full] = lines(log={"format": format}), lines(log={"format": format, "user_text": True})
    assert all(part in line for part in ("ValueError", "in _fail_on", "UserError: The store is away."))
    assert "主轴" not in line
    assert "主轴" in in_full


@pytest.mark.parametrize("format", ["text", "json"])
def test_no_secret_shows_even_if_a_library_logs_it(lines, format):
    said = 'to"ken-1 neo-2 re/dis-3 re%2Fdis-3 hook-4'
    logging.getLogger("library").error("Sent %s", said, exc_info=OSError(said))
    [line] = lines(
        log={"format": format, "user_text": True},
        token='to"ken-1',
        neo4j={"password": "neo-2"},
        redis={"url": "redis://:re%2Fdis-3@127.0.0.1"},
        wecom_webhook={"groups": {"night": "hook-4"}},
    )
    assert line.count("*** *** *** *** ***") == 2


def test_the_level_is_for_our_own_lines_only(tmp_path, monkeypatch):
    for name, value in {"HOME": str(tmp_path), "LOG__FORMAT": "json", "LOG__LEVEL": "info"}.items():
        monkeypatch.setenv(f"FAULTBOT_{name}", value)
    program = """
import logging
from bot.monitoring.logs import start_log
from bot.settings import Settings
start_log(Settings())
logging.getLogger("bot.x").info("ours")
logging.getLogger("library").info("a whole request")
logging.getLogger("library").warning("trouble")"""
    logged = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stderr
    assert [json.loads(line)["message"] for line in logged.splitlines()] == ["ours", "trouble"]
