"""Runs a model's int8 network on the CPU."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from nlu_models.serving.card import ONNX_FILE
from nlu_models.serving.decoding import Floats


class OnnxRunner:
    def __init__(self, folder: Path, threads: int = 1) -> None:
        """One thread gives the most messages a core, since a server has many to run side by side."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # The fused SkipLayerNormalization is several times slower than the two operators that it replaces.
        self._session = onnxruntime.InferenceSession(
            folder / ONNX_FILE, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )
        self._heads = [output.name for output in self._session.get_outputs()]

    def __call__(self, windows: Sequence[list[int]]) -> list[dict[str, Floats]]:
        # One window at a time: int8 activations share a scale, so in a batch a result would depend on its neighbours.
        return [self._run(pieces) for pieces in windows]

    def _run(self, pieces: list[int]) -> dict[str, Floats]:
        outputs = self._session.run(None, {"pieces": np.array([pieces], dtype=np.int64)})
        return {head: output[0] for head, output in zip(self._heads, outputs, strict=True)}
