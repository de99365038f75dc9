"""Times the model server on loopback, with and without batching, and compares its predictions with in-process ONNX.

    FAULTBOT_HOME=FOLDER python -m benchmarks.model_server TEXTS [--device auto|cpu|cuda] [--seconds 10]

The folder must have a trained model serving. TEXTS has one text a line. Each user is a thread that sends one text
through RemoteModels, and the next as soon as it has the answer. The server is a process of its own.
"""

import argparse
import multiprocessing
import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import cycle
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Literal

import numpy as np

from bot.model_server.app import build_app
from bot.model_server.engine import choose_engine
from bot.server.running import run
from nlu_models.serving.prediction import Prediction
from nlu_models.serving.registry import Registry
from nlu_models.serving.remote import RemoteModels
from nlu_models.serving.serving_models import ServingModels
from nlu_models.serving.wire import MOST_CHARACTERS

USERS = (1, 32)
TEXTS_COMPARED = 500

Device = Literal["auto", "cpu", "cuda"]


def serve(registry: Registry, device: Device, batching: bool, parent: Connection) -> None:
    engine = choose_engine(device)
    if not batching:
        engine = replace(engine, batch_texts=1)
    title = f"{engine.device}, {engine.threads} thread(s), batches of up to {engine.batch_texts}"
    run(build_app(registry, engine, None), "127.0.0.1", 0, lambda url: parent.send((url, title)))


@contextmanager
def server(registry: Registry, device: Device, batching: bool) -> Iterator[RemoteModels]:
    context = multiprocessing.get_context("spawn")  # CUDA does not survive a fork
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=serve, args=(registry, device, batching, sender))
    process.start()
    sender.close()
    try:
        url, title = receiver.recv()
        print(title)
        with closing(RemoteModels(url, timeout=60)) as remote:
            yield remote
    except EOFError:
        raise SystemExit("The server did not start.") from None
    finally:
        process.terminate()
        process.join()


def load(remote: RemoteModels, texts: list[str], users: int, seconds: float) -> str:
    def use(_: int) -> list[float]:
        waits = []
        while (sent := time.perf_counter()) < started + seconds:
            if remote.predict([next(supply)]) == [Prediction()]:
                raise SystemExit("A request got no prediction, so the figures would mean nothing.")
            waits.append(time.perf_counter() - sent)
        return waits

    supply, started = cycle(texts), time.perf_counter()
    with ThreadPoolExecutor(users) as pool:
        waits = np.concatenate(list(pool.map(use, range(users))))
    rate = len(waits) / (time.perf_counter() - started)
    p50, p95 = np.percentile(1000 * waits, [50, 95])
    return f"{users:2} user(s): {rate:7.1f} texts/s, p50 {p50:6.1f} ms, p95 {p95:6.1f} ms"


def agreement(served: list[Prediction], local: list[Prediction]) -> Iterator[str]:
    pairs = list(zip(served, local, strict=True))
    if local[0].entities is not None:
        spans = [(set(one.entities or ()), set(other.entities or ())) for one, other in pairs]
        shared, total = sum(2 * len(a & b) for a, b in spans), sum(len(a) + len(b) for a, b in spans)
        yield f"all spans the same in {np.mean([a == b for a, b in spans]):.1%} of texts"
        yield f"{shared:,} of both sides' {total:,} spans shared"
    if local[0].probabilities:
        yield f"the same category in {np.mean([one.category == other.category for one, other in pairs]):.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path)
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")
    parser.add_argument("--seconds", type=float, default=10, help="for each figure")
    options = parser.parse_args()
    registry = Registry.in_home(Path(os.environ.get("FAULTBOT_HOME") or parser.error("set FAULTBOT_HOME")))
    if not registry.serving().keys() & {"extractor", "classifier"}:
        parser.error(f"no extractor or classifier serves in {registry.root}")
    texts = [line[:MOST_CHARACTERS] for line in options.texts.read_text("utf-8").splitlines() if line.strip()]
    compared = texts[:TEXTS_COMPARED]
    local = ServingModels(registry).predict(compared)
    print(f"{len(texts):,} texts, median {np.median(list(map(len, texts))):.0f} characters; {registry.serving()}")

    for batching in (True, False):
        with server(registry, options.device, batching) as remote:
            served = remote.predict(compared)
            print(f"  against in-process ONNX, on {len(compared)} texts:", "; ".join(agreement(served, local)))
            for users in USERS:
                load(remote, texts, users, options.seconds / 5)  # a GPU is slow at each shape that it first meets
                print(f"  {load(remote, texts, users, options.seconds)}", flush=True)


if __name__ == "__main__":
    main()
