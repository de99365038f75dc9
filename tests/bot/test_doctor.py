import asyncio
import socket

import pytest
from typer.testing import CliRunner

from bot.cli import app
from tests.redis_server import PASSWORD, running_redis
from tests.slack.stand_in import Slack


@pytest.fixture
def doctor(tmp_path):
    def run(**variables: str) -> tuple[int, str]:
        env = {f"FAULTBOT_{name.removeprefix('FAULTBOT_')}": value for name, value in variables.items()}
        result = CliRunner().invoke(
            app, ["doctor"], env={"FAULTBOT_HOME": str(tmp_path), **env}, catch_exceptions=False
        )
        assert "-secret" not in result.output
        return result.exit_code, result.output

    return run


@pytest.fixture
def closed_port():
    with socket.socket() as held:  # bound, so that nobody else has it, but not listening
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def failed(report: str) -> list[str]:
    return [line.removeprefix("FAILED ") for line in report.splitlines() if line.startswith("FAILED")]


def test_a_sound_site_passes(doctor, site):
    code, report = doctor(HOME=str(site.home))
    assert (code, report.splitlines()[-1]) == (0, "No problems found.")
    assert "SQLite answers. Imports: 1." in report


def test_a_wrong_setting_is_named(doctor, tmp_path):
    (tmp_path / "faultbot.toml").write_text('[slack]\nbot_tokn = "xoxb-secret"')
    code, report = doctor()
    assert code == 1
    assert "did you mean slack.bot_token?" in report


def test_damaged_files_are_each_reported(doctor, tmp_path):
    (tmp_path / "models").mkdir()
    for name in ("faultbot.db", "vocabulary.toml", "models/serving.json"):
        (tmp_path / name).write_text("not what belongs here " * 20)
    problems = failed(doctor()[1])
    assert [line.split(":")[0] for line in problems] == ["data folder", "cases", "models"]
    assert "could not be checked" not in " ".join(problems)


def test_servers_that_are_down_are_each_reported_without_their_passwords(doctor, closed_port):
    place = f"127.0.0.1:{closed_port}"
    code, report = doctor(
        NEO4J__URI=f"bolt://{place}",
        NEO4J__PASSWORD="a-secret",
        REDIS__URL=f"redis://:b-secret@{place}",
        MODEL_SERVER__URL=f"http://{place}",
        MODEL_SERVER__TOKEN="c-secret",
        RASA__URL=f"http://{place}",
        MQTT__URL=f"mqtt://{place}",
        MQTT__USER="bot",
        MQTT__PASSWORD="d-secret",
    )
    assert (code, [line.split(":")[0] for line in failed(report)]) == (
        1,
        ["cases", "state", "model server", "Rasa", "MQTT"],
    )
    assert "could not be checked" not in report


def test_redis_is_checked_for_its_password_and_for_losing_messages(doctor):
    with running_redis() as redis:
        assert doctor(REDIS__URL=redis.url)[0] == 0
        assert "refused the user name or password" in doctor(REDIS__URL=redis.url.replace(PASSWORD, "a-secret"))[1]
        redis.client.config_set("appendfsync", "no")
        assert "Set appendfsync always" in failed(doctor(REDIS__URL=redis.url)[1])[0]


async def test_a_chat_service_checks_itself(doctor):
    async with Slack() as slack:
        slack.scopes.remove("im:history")
        code, report = await asyncio.to_thread(doctor, **slack.variables())
    assert code == 1
    assert failed(report)[0].startswith("slack: The app lacks the scope im:history")
