"""Training the text models. This package needs the extra `train`."""

from importlib.util import find_spec

from nlu_models.errors import UserError

_REQUIRED_MODULES = ("torch", "transformers", "torchcrf", "onnx", "onnxscript", "sklearn")

if _missing := [name for name in _REQUIRED_MODULES if not find_spec(name)]:
    raise UserError(
        f"Training needs packages that are not installed ({', '.join(_missing)}). "
        'In the folder that you installed faultbot from, run: pip install ".[train]"'
    )
