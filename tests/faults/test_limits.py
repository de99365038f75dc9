"""What is past a limit is refused by the real commands, in little memory."""

import os
from collections import Counter
from functools import partial
from resource import RLIMIT_DATA, prlimit, setrlimit

import aiohttp

from bot.limits import MOST_CHARACTERS, MOST_REQUESTS_A_MINUTE
from bot.opening import open_desks
from bot.settings import Settings
from graph.reading.tables.limits import MOST_CELLS, MOST_COLUMNS, MOST_FILE_BYTES
from tests.delivery.server import Server
from tests.faults.rig import Commands, say

CAP = (500 << 20, 500 << 20)
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}  # it sets memory aside for each core


async def refusal(path) -> str:
    done = await Commands(path.parent, ONE_THREAD).run("import", path, preexec_fn=partial(setrlimit, RLIMIT_DATA, CAP))
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    return done.stderr


async def test_a_file_larger_than_memory(tmp_path):
    (tmp_path / "log.csv").write_text("Symptom,Repair\n")
    os.truncate(tmp_path / "log.csv", MOST_FILE_BYTES + 1)
    assert "over the limit of 1,024 MB" in await refusal(tmp_path / "log.csv")


async def test_too_many_columns(tmp_path):
    (tmp_path / "log.csv").write_text(("Symptom,Repair" + ",x" * MOST_COLUMNS + "\n") * 2)
    assert "the limit is 2,000" in await refusal(tmp_path / "log.csv")


async def test_too_many_cells(tmp_path):
    with (tmp_path / "log.csv").open("w") as file:
        file.write("Symptom,Repair" + ",x" * 998 + "\n")
        file.writelines(["pump noisy,replaced bearing" + "," * 998 + "\n"] * (MOST_CELLS // 1000))
    assert "more than 60,000,000 cells" in await refusal(tmp_path / "log.csv")


async def test_too_many_requests(home):
    with open_desks(Settings(home=home)) as desks:
        token = desks.people.new_token("web:ann")
    async with Server(home, ONE_THREAD) as server:
        prlimit(server.process.pid, RLIMIT_DATA, CAP)
        async with aiohttp.ClientSession(server.url, headers={"Authorization": f"Bearer {token}"}) as session:
            statuses = Counter()
            while not statuses[429] and statuses.total() < 10 * MOST_REQUESTS_A_MINUTE:
                async with session.post("/webhooks/rest/webhook", json={"message": "hello"}) as response:
                    statuses[response.status] += 1
        assert statuses.keys() == {200, 429}
        assert statuses[200] >= MOST_REQUESTS_A_MINUTE
        assert "Bearing worn" in await say(server, "pump noisy")


async def test_messages_and_a_body_larger_than_memory(home):
    async def endless():
        for _ in range(2 * CAP[0] >> 16):
            yield b" " * (1 << 16)

    async with Server(home, ONE_THREAD) as server:
        prlimit(server.process.pid, RLIMIT_DATA, CAP)
        assert "the limit is 4,000 characters" in await say(server, "x" * (MOST_CHARACTERS + 1))
        async with aiohttp.request("POST", f"{server.url}/webhooks/rest/webhook", data=endless()) as response:
            assert (response.status, "65,536 bytes" in await response.text()) == (413, True)
        assert "Bearing worn" in await say(server, ("pump noisy " * MOST_CHARACTERS)[:MOST_CHARACTERS])
