"""Training the LSTM. This package needs the extra `train`."""

from importlib.util import find_spec

from nlu_models.errors import UserError

if _missing := [name for name in ("torch", "onnx", "onnxscript") if not find_spec(name)]:
    raise UserError(
        f"Training the LSTM needs packages that are not installed ({', '.join(_missing)}). "
        'In the folder that you installed faultbot from, run: pip install ".[train]"'
    )
