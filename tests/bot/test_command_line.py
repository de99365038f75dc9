import json
import os
import socket
import subprocess

import pytest

from tests.bot.conftest import COMMAND, ROOT

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_help_loads_no_heavy_library(faultbot):
    done = faultbot("--help", PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "scipy", "rasa_sdk", "aiohttp", "neo4j", "pydantic", "rjieba"}
    assert b"serve" in done.stdout


def test_ask_gives_json_in_utf8_whatever_the_locale(faultbot):
    reply = json.loads(faultbot("ask", "--json", "--now", "2026-03-01T08:00", "主轴异响", **ASCII_LOCALE).stdout)
    assert reply["intent"] == "diagnose"
    assert reply["faults"] == [{"part": "主轴", "failure": "异响", "negated": False}]
    best = reply["answers"][0]
    assert list(best) == ["cause", "probability", "cases", "repairs"]
    assert best["cause"] == "拉刀碟簧断裂"
    assert best["cause"] in reply["text"]
    assert 0 < best["probability"] <= 1
    assert best["repairs"][0]["text"] == "更换碟簧"
    assert {*best["cases"], *best["repairs"][0]["cases"]} <= {f"WO-{n}" for n in range(24, 29)}


def test_a_batch_gives_one_line_for_each_line_and_each_is_a_new_conversation(faultbot):
    lines = ["\ufeffE305\r", "pump is noisy", "more", "", "x" * 200_000, "pump\u2028seal\x85\x0c\rleaking", "help"]
    stdin = "\n".join(lines).encode() + b"\n\xff\xfe pump noisy, and no newline"
    output = faultbot("ask", "--json", "--batch", "-", stdin=stdin).stdout.decode()
    replies = [json.loads(line) for line in output.splitlines()]
    assert [r["intent"] for r in replies] == [
        "code",
        "diagnose",
        "more",
        "other",
        "other",
        "diagnose",
        "help",
        "diagnose",
    ]
    assert replies[0]["answers"][0]["probability"] == 1
    assert len(replies[1]["answers"]) == 5
    assert "nothing more" in replies[2]["text"]
    assert "too long" in replies[4]["text"]
    assert len(faultbot("ask", "--batch", "-", stdin=stdin).stdout.decode().splitlines()) == len(replies)


def test_a_batch_answers_each_line_before_the_next_arrives(site):
    env = {**os.environ, "FAULTBOT_HOME": str(site.home), "PYTHONUNBUFFERED": ""}
    arguments = [*COMMAND, "ask", "--json", "--batch", "-"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env, cwd=ROOT) as process:
        process.stdin.write(b"hello\n")
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["intent"] == "greet"


def test_extract_points_into_the_text_as_typed(faultbot, tmp_path):
    lines = ["  ＶＭ－０１ 主轴异响，电机无异响", "", "x" * 5000]
    (tmp_path / "texts").write_text("\r\n".join(lines), "utf-8-sig", newline="")
    output = faultbot("extract", "--json", "--batch", str(tmp_path / "texts")).stdout
    found, blank, too_long = map(json.loads, output.splitlines())
    assert {"主轴", "异响"} <= {entity["text"] for entity in found["entities"]}
    assert all(lines[0][entity["start"] : entity["end"]] == entity["text"] for entity in found["entities"])
    assert [(fault["part"], fault["negated"]) for fault in found["faults"]] == [("主轴", False), ("电机", True)]
    assert blank == {"entities": [], "faults": [], "category": None}
    assert "too long" in too_long["error"]
    assert "fault: pump + leaking" in faultbot("extract", "pump", "leaking").stdout.decode()


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16"])
def test_a_saved_batch_reads_the_same_in_any_encoding(faultbot, tmp_path, encoding):
    text = "加工中心主轴异响，还发烫\r\n\r\n液压站压力低，油管漏油\r\n"
    (tmp_path / "saved").write_bytes(text.encode(encoding))
    for command in ("ask", "extract"):
        piped = faultbot(command, "--json", "--batch", "-", stdin=text.encode()).stdout
        assert len(piped.splitlines()) == 3
        assert faultbot(command, "--json", "--batch", str(tmp_path / "saved")).stdout == piped


def test_a_batch_too_short_to_detect_takes_an_encoding(faultbot, tmp_path):
    (tmp_path / "saved").write_bytes("漏油".encode("gbk"))
    assert (
        "failure: 漏油" in faultbot("extract", "--batch", str(tmp_path / "saved"), "--encoding", "gbk").stdout.decode()
    )


def test_a_data_folder_that_cannot_be_written_gets_a_message(faultbot, tmp_path):
    (tmp_path / "index").symlink_to(tmp_path / "unmounted")
    done = faultbot("ask", "hi", FAULTBOT_HOME=str(tmp_path))
    assert done.returncode == 1
    assert done.stderr.decode().startswith(f"Cannot use {tmp_path / 'index'}")


def test_chat_remembers_and_keeps_control_characters_off_the_terminal(faultbot):
    output = faultbot("chat", stdin=b"pump is noisy\nmore\nWO-34\nquit\nhello\n").stdout.decode()
    assert "Further causes:" in output
    assert "Curtain strip" in output
    assert "\x1b" not in output
    assert "Hello" not in output


@pytest.mark.parametrize(
    ("arguments", "variables", "message"),
    [
        (["ask"], {}, "Give either a text"),
        (["ask", "--batch", "no-such-file"], {}, "Cannot read no-such-file"),
        (["ask", "hi"], {"FAULTBOT_TIMEZONE": "Mars"}, "not a time zone"),
        (["serve", "--host", "0.0.0.0"], {}, "Set FAULTBOT_TOKEN"),
        (["demo", "--host", ""], {}, "Set FAULTBOT_TOKEN"),
    ],
)
def test_a_mistake_gets_a_message_and_no_traceback(faultbot, arguments, variables, message):
    done = faultbot(*arguments, **variables)
    assert (done.returncode, done.stdout) == (1, b"")
    assert message in done.stderr.decode()
    assert b"Traceback" not in done.stderr


def test_a_port_in_use_gets_a_message(faultbot):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = faultbot("serve", "--port", str(taken.getsockname()[1]))
    assert done.returncode == 1
    assert b"is in use" in done.stderr
