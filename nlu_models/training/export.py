"""Writes a network as the files of a model folder."""

import copy
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import save_file

from nlu_models.onnx_export import export_onnx, suppress_library_warnings
from nlu_models.serving.card import ONNX_FILE, TRANSITIONS_FILE, WEIGHTS_FILE
from nlu_models.training.network import Network


def export_int8(network: Network, folder: Path) -> None:
    """The graph takes one window of any length."""
    network = copy.deepcopy(network).cpu().eval()
    if network.span_head is not None:
        np.save(folder / TRANSITIONS_FILE, network.span_head.transitions().detach().numpy())
    pieces = torch.ones((1, 21), dtype=torch.long)
    graph = export_onnx(network, {"pieces": pieces}, list(network(pieces)), dynamic_axis=1)
    with suppress_library_warnings():
        quantize_dynamic(
            graph,
            folder / ONNX_FILE,
            op_types_to_quantize=["MatMul", "Gather", "LSTM"],
            weight_type=QuantType.QInt8,
            per_channel=True,
            # Seven bits, because with eight the sums overflow on CPUs without VNNI.
            reduce_range=True,
        )


def export_weights(network: Network, folder: Path) -> None:
    """For the torch runner. Half precision halves the file, and a GPU computes in no more."""
    network.encoder.config.save_pretrained(folder)
    save_file({name: weight.half().cpu() for name, weight in network.state_dict().items()}, folder / WEIGHTS_FILE)
