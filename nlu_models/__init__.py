"""Text in, annotations out."""

import os

# ONNX Runtime and the hub client send telemetry by default, and read these variables once, when they are imported.
# Every module that imports either one imports this package first.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
