"""Times one message through the extractor and the classifier, against the same two heads on 12-layer BERT.

    python benchmarks/model_speed.py DATA_FOLDER

It first trains a joint model briefly: its speed does not depend on how good it is.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import torch
from transformers import AutoModel

from bot.labelled_data import read_categories, read_spans
from nlu_models.serving.onnx_runner import OnnxRunner
from nlu_models.serving.text_model import TextModel
from nlu_models.training.network import Network
from nlu_models.training.recipe import Recipe
from nlu_models.training.train import train_model

MESSAGES = 50
ROUNDS = 3


def milliseconds(run: Callable[[str], object], clock: Callable[[], float], messages: list[str]) -> list[float]:
    times = []
    for message in messages:
        started = clock()
        run(message)
        times.append(1000 * (clock() - started))
    return times


@torch.inference_mode()
def compare(folder: Path, messages: list[str], threads: int) -> None:
    """The served model does everything, from text to prediction. The eager one is spared the decoding."""
    torch.set_num_threads(threads)
    model = TextModel.load(folder, partial(OnnxRunner, threads=threads))
    full = Network(AutoModel.from_pretrained(model.card.encoder, use_safetensors=True), model.card).eval()
    # On a busy machine the wall clock would flatter the short call, which is seldom interrupted.
    clock = time.thread_time if threads == 1 else time.perf_counter
    served, eager = [], []
    for _ in range(ROUNDS):
        served += milliseconds(lambda text: model.predict([text]), clock, messages)
        eager += milliseconds(
            lambda text: full(torch.tensor([model.cutter.cut(text).windows[0].pieces])), clock, messages
        )
    print(
        f"{threads} thread(s) each, median of {median(map(len, messages)):.0f} characters: {median(served):.2f} ms "
        f"served, {median(eager):.1f} ms eager, {median(eager) / median(served):.1f} times as fast"
    )


def main(data: Path) -> None:
    tagged = [example for example in read_spans(data / "extraction/workshop_zh/train.jsonl") if len(example.text) < 40]
    classified = read_categories(data / "classification/cars_zh/train.csv")[:200]
    messages = (data / "messages/car_owners_zh.txt").read_text("utf-8").splitlines()[:MESSAGES]
    with TemporaryDirectory() as folder:
        print("Held back:", train_model(tagged + classified, Path(folder), Recipe(epochs=2)))
        for threads in (1, 2):
            compare(Path(folder), messages, threads)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
