"""Where torch runs, and in what precision."""

import re
from typing import Literal

import torch

from nlu_models.errors import UserError

Device = Literal["auto", "cpu", "cuda"]


def choose_device(requested: Device) -> torch.device:
    """Return the device for `requested`. "auto" is the CPU unless this build of torch can run on the GPU."""
    if requested == "cpu":
        return torch.device("cpu")
    problem = _find_cuda_problem()
    if problem and requested == "cuda":
        raise UserError(f"Cannot use the device cuda: {problem} Use the device cpu instead.")
    return torch.device("cpu" if problem else "cuda")


def _find_cuda_problem() -> str | None:
    if not torch.cuda.is_available():
        return (
            f"torch {torch.__version__} finds no GPU, or the NVIDIA driver is too old for it "
            "(CUDA 13 builds need driver 580 or later)."
        )
    # is_available() is also true for a GPU for which the build has no kernels, and the first operation then fails.
    major, minor = torch.cuda.get_device_capability()
    architectures = re.findall(r"(?:sm|compute)_(\d+)", " ".join(torch.cuda.get_arch_list()))
    minimum = min(map(int, architectures), default=0)
    if 10 * major + minor < minimum:
        return (
            f"the GPU has compute capability {major}.{minor}, and torch {torch.__version__} "
            f"needs {minimum / 10:.1f} or later."
        )
    return None


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 only where the hardware has it: emulated, it is far slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=native)
