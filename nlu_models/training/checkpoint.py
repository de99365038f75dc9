"""Saves a training run between epochs, without pickle, so that it can go on after an interruption."""

from collections import defaultdict
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file


def save_checkpoint(path: Path, epochs_done: int, optimizer: torch.optim.Optimizer) -> None:
    tensors = {"epochs done": torch.tensor(epochs_done)}
    for number, weight in enumerate(_weights(optimizer)):
        state = {"weight": weight.detach(), **optimizer.state.get(weight, {})}
        tensors |= {f"{number}/{name}": tensor.contiguous() for name, tensor in state.items()}
    draft = path.with_suffix(".new")
    save_file(tensors, draft)
    draft.replace(path)


@torch.no_grad()
def restore_checkpoint(path: Path, optimizer: torch.optim.Optimizer) -> int:
    """Puts back the optimizer's state and the weights that it trains. Returns how many epochs were done."""
    tensors = load_file(path)
    epochs_done = int(tensors.pop("epochs done"))
    states: dict[int, dict[str, torch.Tensor]] = defaultdict(dict)
    for key, tensor in tensors.items():
        number, name = key.split("/")
        states[int(number)][name] = tensor.clone()  # the loaded tensors are views of the file, which will be replaced
    for place, weight in enumerate(_weights(optimizer)):
        weight.copy_(states[place].pop("weight"))
    optimizer.load_state_dict(
        optimizer.state_dict() | {"state": {key: state for key, state in states.items() if state}}
    )
    return epochs_done


def _weights(optimizer: torch.optim.Optimizer) -> list[torch.Tensor]:
    return [weight for group in optimizer.param_groups for weight in group["params"]]
