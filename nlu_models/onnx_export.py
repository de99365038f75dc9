"""Conversion of a torch module to ONNX, for the text models and the forecasts. It needs the extra `train`."""

import logging
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import onnx
import torch
from onnxscript.optimizer import optimize

# The first with a Gelu operator.
OPSET_VERSION = 20


def export_onnx(
    module: torch.nn.Module, inputs: Mapping[str, torch.Tensor], output_names: Sequence[str], dynamic_axis: int
) -> onnx.ModelProto:
    """Return the graph of `module`, in which `dynamic_axis` of every input may have any size."""
    with suppress_library_warnings():
        program = torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=list(output_names),
            dynamic_shapes=tuple({dynamic_axis: torch.export.Dim.DYNAMIC} for _ in inputs),
            opset_version=OPSET_VERSION,
            verbose=False,
        )
        assert program is not None
        # The exporter reorders the gates of recurrent layers with Slice and Concat nodes. Unless these are folded,
        # they run on every call, and the quantizer leaves the weights in float32.
        optimize(program.model, input_size_limit=sys.maxsize, output_size_limit=sys.maxsize)
    return program.model_proto


@contextmanager
def suppress_library_warnings() -> Iterator[None]:
    """Hide the advice that the exporter and the quantizer give through `warnings` and `logging`."""
    previous_level = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(previous_level)
