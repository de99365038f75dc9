"""Where the networks run, and how work is best handed to them there."""

import os
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from nlu_models.serving.onnx_runner import OnnxRunner
from nlu_models.serving.text_model import OpenRunner, Runner


@dataclass(frozen=True, slots=True)
class Engine:
    device: Literal["cpu", "cuda"]
    open_runner: OpenRunner
    threads: int
    batch_texts: int  # a batch takes in no more requests once it has this many texts


def choose_engine(device: Literal["auto", "cpu", "cuda"]) -> Engine:
    if device == "cuda" or (device == "auto" and _has_gpu()):
        return torch_engine("cuda")
    # ONNX Runtime takes the texts of a batch one by one, so a large batch would only leave the other cores idle.
    return Engine("cpu", OnnxRunner, threads=min(os.cpu_count() or 1, 8), batch_texts=4)


def torch_engine(device: Literal["cpu", "cuda"]) -> Engine:
    from nlu_models.device import choose_device
    from nlu_models.training.torch_runner import TorchRunner

    def open_warm(folder: Path) -> Runner:
        runner = TorchRunner.load(folder, device)
        # The first call loads CUDA's kernels, which no request should have to wait for.
        runner([[0] * 32, [0] * 16])
        return runner

    choose_device(device)  # refuses a missing GPU now, rather than when the first model is trained
    return Engine(device, open_warm, threads=1, batch_texts=128)


def _has_gpu() -> bool:
    if not find_spec("torch"):
        return False
    from nlu_models.device import choose_device

    return choose_device("auto").type == "cuda"
