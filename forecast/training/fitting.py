"""Fitting one network to the examples of all assets."""

from collections.abc import Callable, Mapping

import numpy as np
import torch
from torch import Tensor, nn

from forecast.lstm import BLENDS, LstmChannel
from forecast.training.examples import COMPANIONS, Examples
from forecast.training.network import IDENTITY, Kind, Network, as_onnx
from forecast.windows import unmeasured

_BATCH = 128
_EFFORT = 8  # steps, over the root of the number of examples
_RATE = 2e-3
_HIDDEN_COMPANIONS = 0.5  # so that it neither leans on a passing likeness nor minds a silent sensor


def fit_network(
    assets: Mapping[str, Examples], kind: Kind, seed: int, progress: Callable[[float], None]
) -> tuple[bytes, dict[str, dict[str, LstmChannel]]]:
    """The ONNX graph, and each channel's own weights, with intervals still to be measured."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # more only slow a network this small
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            learner = _Learner(list(assets.values()), kind)
            _train(learner, progress)
    finally:
        torch.set_num_threads(threads)
    own = zip(learner.blend.tolist(), learner.identity.tolist(), strict=True)
    weights = {
        asset: {channel: _weights(examples, at, *next(own)) for at, channel in enumerate(examples.channels)}
        for asset, examples in assets.items()
    }
    return as_onnx(learner.network), weights


class _Learner(nn.Module):
    """All examples in flat tensors. One's companion lies a fixed number of rows away, the same for the channel."""

    def __init__(self, assets: list[Examples], kind: Kind) -> None:
        super().__init__()
        self.recent, self.linear, self.truth, self.weight = (
            torch.cat([torch.from_numpy(getattr(each, name)).flatten(0, 1) for each in assets])
            for name in ("recent", "linear", "truth", "weight")
        )
        sizes = [each.recent.shape[1] for each in assets for _ in each.channels]
        self.channel = torch.repeat_interleave(torch.tensor(sizes))
        self.offsets = torch.zeros((len(sizes), COMPANIONS), dtype=torch.long)
        self.present = torch.zeros((len(sizes), COMPANIONS))
        distances = [(row - at) * each.recent.shape[1] for each in assets for at, row in enumerate(each.companions)]
        for channel, distance in enumerate(distances):
            self.offsets[channel, : len(distance)] = torch.from_numpy(distance)
            self.present[channel, : len(distance)] = 1
        self.usable = self.truth.isfinite().any(dim=1).nonzero()[:, 0]
        self.network = Network(self.truth.shape[1], kind)
        self.blend = nn.Parameter(0.1 * torch.randn(len(sizes), BLENDS, COMPANIONS))
        self.identity = nn.Parameter(torch.randn(len(sizes), IDENTITY))

    def loss(self) -> Tensor:
        rows = self.usable[torch.randint(len(self.usable), (_BATCH,))]
        channel = self.channel[rows]
        shown = self.present[channel] * (torch.rand(_BATCH, COMPANIONS) > _HIDDEN_COMPANIONS)
        blends = (self.blend[channel] * shown[:, None]) @ self.recent[rows[:, None] + self.offsets[channel]]
        # Half are turned upside down, or the network would learn the drift of the training period.
        sign = torch.randint(2, (_BATCH, 1)) * 2.0 - 1
        inputs = sign * self.recent[rows], sign[:, None] * blends, sign * self.linear[rows], self.identity[channel]
        truth = self.truth[rows]
        errors = ((sign * self.network(*inputs) - truth.nan_to_num()) * self.weight[rows])[truth.isfinite()]
        return nn.functional.huber_loss(errors, torch.zeros_like(errors))


def _train(learner: _Learner, progress: Callable[[float], None]) -> None:
    steps = round(_EFFORT * len(learner.usable) ** 0.5)
    optimiser = torch.optim.AdamW(learner.parameters(), _RATE, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=steps)
    for step in range(steps):
        optimiser.zero_grad()
        torch.autograd.backward(learner.loss())
        nn.utils.clip_grad_norm_(learner.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        if step % 50 == 0:
            progress(step / steps)


def _weights(examples: Examples, at: int, blend: list[list[float]], identity: list[float]) -> LstmChannel:
    parts = np.round(np.array(blend).T * (1 - _HIDDEN_COMPANIONS), 5).tolist()
    return LstmChannel(
        linear=examples.linears[at],
        typical=examples.typical[at],
        blend={examples.channels[other]: part for other, part in zip(examples.companions[at], parts, strict=False)},
        identity=identity,
        interval=unmeasured(examples.truth.shape[2]),
        serves=False,
    )
