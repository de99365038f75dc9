"""The training loop."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from nlu_models.device import mixed_precision
from nlu_models.training.adversary import learn_twice
from nlu_models.training.batches import like_lengths, padded
from nlu_models.training.checkpoint import restore_checkpoint, save_checkpoint
from nlu_models.training.loss import category_weights, summed_loss
from nlu_models.training.network import Network
from nlu_models.training.recipe import Report
from nlu_models.training.rows import Row
from nlu_models.training.schedule import Schedule

HEAD_RATE = 1e-3
CRF_RATE = 1e-2
WARM_UP = 0.1
BATCH_PIECES = 768
# A checkpoint is hundreds of megabytes, too much to write after an epoch of seconds.
SAVE_EVERY_SECONDS = 30.0

# Gives the rows of one epoch.
Draw = Callable[[random.Random], Sequence[Row]]


@dataclass
class Trainer:
    network: Network
    schedule: Schedule
    seed: int
    checkpoint: Path
    report: Report

    def __post_init__(self) -> None:
        # Words that the examples lack then keep their place among those that they have, and a step is much quicker.
        self.network.encoder.get_input_embeddings().requires_grad_(False)
        by_rate: dict[float, list[Tensor]] = {}
        for name, weight in self.network.named_parameters():
            if weight.requires_grad:
                head_rate = CRF_RATE if ".crf." in name else HEAD_RATE
                rate = self.schedule.encoder_rate if name.startswith("encoder.") else head_rate
                by_rate.setdefault(rate, []).append(weight)
        self._peak_rates = list(by_rate)
        self._optimizer = torch.optim.AdamW([{"params": weights} for weights in by_rate.values()], fused=True)
        self.epochs_done = restore_checkpoint(self.checkpoint, self._optimizer) if self.checkpoint.exists() else 0

    def run(self, draw: Draw, until_epoch: int) -> None:
        """Saves no checkpoint after its last epoch, so that one never gets ahead of what the caller does next."""
        saved_at = time.monotonic()
        while self.epochs_done < until_epoch:
            if time.monotonic() - saved_at >= SAVE_EVERY_SECONDS:
                self.save()
                saved_at = time.monotonic()
            self._epoch(draw)
            self.epochs_done += 1

    def save(self) -> None:
        save_checkpoint(self.checkpoint, self.epochs_done, self._optimizer)

    def _epoch(self, draw: Draw) -> None:
        # Seeded afresh, so that a resumed run draws what an unbroken one would.
        chance = random.Random(f"{self.seed}/{self.epochs_done}")
        torch.manual_seed(chance.getrandbits(63))
        rows = draw(chance)
        weights = category_weights(rows, self.network.category_count)
        rough_lengths = [len(row.window.pieces) * chance.uniform(0.85, 1.15) for row in rows]
        batches = like_lengths(rough_lengths, self.schedule.batch_rows, BATCH_PIECES)
        chance.shuffle(batches)
        self.network.train()
        for step, batch in enumerate(batches):
            done = (self.epochs_done + (step + 0.5) / len(batches)) / self.schedule.epochs
            self.report(f"Epoch {self.epochs_done + 1} of {self.schedule.epochs}", done)
            for group, peak in zip(self._optimizer.param_groups, self._peak_rates, strict=True):
                group["lr"] = peak * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            self._step([rows[row] for row in batch], weights)

    def _step(self, rows: Sequence[Row], weights: Tensor) -> None:
        device = self.network.encoder.device
        pieces, mask = (tensor.to(device) for tensor in padded([row.window.pieces for row in rows]))

        def learn() -> None:
            with mixed_precision(device):
                scores = self.network(pieces, mask)
            torch.autograd.backward(summed_loss(self.network, scores, rows, weights) / self.schedule.batch_rows)

        if self.schedule.adversarial:
            learn_twice(learn, self.network.encoder.get_input_embeddings(), mask)
        else:
            learn()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        self._optimizer.step()
        self._optimizer.zero_grad()
