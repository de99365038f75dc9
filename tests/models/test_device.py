"""The choice of device with a GPU that the installed torch cannot use. The GPU's properties are mocked."""

import pytest
import torch

from nlu_models.device import choose_device
from nlu_models.errors import UserError


@pytest.fixture
def set_capability(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_75", "sm_90a", "sm_100", "compute_120"])
    return lambda *capability: monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: capability)


@pytest.mark.parametrize(("capability", "expected"), [((7, 0), "cpu"), ((7, 5), "cuda"), ((12, 1), "cuda")])
def test_auto_uses_only_a_supported_gpu(set_capability, capability, expected):
    set_capability(*capability)
    assert choose_device("auto").type == expected


def test_cuda_on_an_unsupported_gpu_names_both_capabilities(set_capability):
    set_capability(6, 1)
    with pytest.raises(UserError, match=r"capability 6\.1.*needs 7\.5"):
        choose_device("cuda")
