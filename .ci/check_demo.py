"""Start an installed faultbot's demo outside the checkout, and expect its first question to be answered from a case."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

QUESTIONS = Path(__file__).parent.parent / "bot/demo/questions.txt"
START_SECONDS = 120

fetch = build_opener(ProxyHandler({})).open  # a proxy in the environment must not get loopback requests


def wait_until_ready(demo: subprocess.Popen[bytes], address: str) -> None:
    deadline = time.monotonic() + START_SECONDS
    while demo.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), fetch(f"{address}/health", timeout=5):
            return
        time.sleep(0.2)
    sys.exit("The demo did not become ready.")


def ask(address: str, question: str) -> str:
    body = json.dumps({"sender": "ci", "message": question}).encode()
    request = Request(f"{address}/webhooks/rest/webhook", body, {"Content-Type": "application/json"})
    with fetch(request, timeout=60) as response:
        return "\n".join(message.get("text", "") for message in json.load(response))


def main(faultbot: str) -> None:
    question = QUESTIONS.read_text("utf-8").splitlines()[0]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    command = [faultbot, "demo", "--port", str(port)]
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(command, cwd=home, env=os.environ | {"FAULTBOT_HOME": home}) as demo,
    ):
        try:
            wait_until_ready(demo, address)
            reply = ask(address, question)
        finally:
            demo.terminate()
    print(question, reply, sep="\n")
    if "DEMO-" not in reply:
        sys.exit("The reply cites no case.")


if __name__ == "__main__":
    main(sys.argv[1])
