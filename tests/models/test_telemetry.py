"""Telemetry is disabled before the libraries that send it are imported."""

import os
import subprocess
import sys

import pytest

# Prints the variable's value at the first import of the library, and exits before the library loads.
PROBE = """
import os, sys

class ImportProbe:
    def find_spec(self, name, path, target=None):
        if name == {library!r}:
            print(os.environ.get({variable!r}), flush=True)
            os._exit(0)

sys.meta_path.insert(0, ImportProbe())
{statement}
"""


@pytest.mark.parametrize(
    ("statement", "library", "variable"),
    [
        ("import nlu_models.serving.onnx_runner", "onnxruntime", "ORT_DISABLE_TELEMETRY"),
        ("from forecast.lstm import Lstm; Lstm(b'')", "onnxruntime", "ORT_DISABLE_TELEMETRY"),
        ("import nlu_models.training.encoder", "transformers", "HF_HUB_DISABLE_TELEMETRY"),
    ],
)
def test_telemetry_is_disabled_before_the_library_is_imported(statement, library, variable):
    environment = {name: value for name, value in os.environ.items() if name != variable}
    program = PROBE.format(statement=statement, library=library, variable=variable)
    result = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert result.stdout == "1\n", result.stderr
