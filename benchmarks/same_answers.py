"""Checks that SQLite and Neo4j give the same replies, through the command line, and times both.

    python -m benchmarks.same_answers SET_FOLDER...

A folder holds log.csv, and questions.jsonl with a "text" on each line. Neo4j is the tests' own server.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.neo4j_server import PASSWORD, empty_database, running_neo4j


def replies(log: Path, questions: list[str], name: str, settings: dict[str, str]) -> list[bytes]:
    with tempfile.TemporaryDirectory() as home:

        def timed(*arguments: str, stdin: str = "") -> tuple[bytes, float]:
            started, env = time.perf_counter(), {**os.environ, "FAULTBOT_HOME": home, **settings}
            command = [sys.executable, "-m", "bot", *arguments]
            done = subprocess.run(command, input=stdin.encode(), env=env, capture_output=True, check=True)
            return done.stdout, time.perf_counter() - started

        _, importing = timed("import", str(log))
        lines, asking = timed("ask", "--json", "--batch", "-", stdin="".join(f"{text}\n" for text in questions))
    print(f"  {name:7} import {importing:.1f} s, {len(questions)} questions {asking:.1f} s, start-up included")
    return lines.splitlines()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path)
    folders, differing = parser.parse_args().sets, 0
    with running_neo4j() as uri:
        for folder in folders:
            print(folder.name)
            lines = (folder / "questions.jsonl").read_bytes().splitlines()
            questions = [" ".join(json.loads(line)["text"].split()) for line in lines]
            empty_database(uri)
            neo4j = {"FAULTBOT_NEO4J__URI": uri, "FAULTBOT_NEO4J__PASSWORD": PASSWORD}
            both = (replies(folder / "log.csv", questions, *store) for store in (("SQLite", {}), ("Neo4j", neo4j)))
            same = sum(one == other for one, other in zip(*both, strict=True))
            print(f"  {same} of {len(questions)} replies are the same, byte for byte")
            differing += len(questions) - same
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()
