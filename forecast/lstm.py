"""The trained network: what it is given, and running it. One network serves every channel of every asset."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from forecast.arrays import Floats
from forecast.simple import Linear
from forecast.windows import Interval, scales
from nlu_models.errors import UserError

RECENT = 96  # the rows that the recurrent layers read; the linear path reads the whole window
BLENDS = 2  # of the asset's channels, read beside the one that is forecast
INPUTS = ("own", "blends", "linear", "identity")


class LstmChannel(BaseModel, frozen=True):
    """The weights that belong to one channel of one asset."""

    linear: Linear
    typical: float  # its usual scale
    blend: dict[str, list[float]]  # each companion channel's part in each blend
    identity: list[float]
    interval: Interval
    serves: bool  # it beat the simple forecasts


class Scaled(NamedTuple):
    """Windows as changes from their last value, each in a unit of its own."""

    recent: Floats
    last: Floats
    scale: Floats
    unit: Floats


class Request(NamedTuple):
    channel: str
    weights: Mapping[str, LstmChannel]  # of the asset's channels
    windows: Mapping[str, Floats]  # of those that have readings, from the same origins


def scaled(windows: Floats, typical: float) -> Scaled:
    scale = scales(windows)
    unit = (scale + typical) / 2
    return Scaled((windows[:, -RECENT:] - windows[:, -1:]) / unit, windows[:, -1:], scale, unit)


class Lstm:
    def __init__(self, graph: bytes) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except Exception:  # its errors share no narrower class
            raise UserError("The trained forecasting network is damaged. Run: faultbot train") from None

    def predict(self, requests: Sequence[Request]) -> list[tuple[Floats, Floats]]:
        """The values and the half-widths of their intervals for each, from one run of the network."""
        owns = [scaled(each.windows[each.channel], each.weights[each.channel].typical) for each in requests]
        parts = zip(*(_inputs(request, own) for request, own in zip(requests, owns, strict=True)), strict=True)
        feed = {name: np.concatenate(part).astype(np.float32) for name, part in zip(INPUTS, parts, strict=True)}
        changes = np.split(self._session.run(None, feed)[0], np.cumsum([len(own.last) for own in owns[:-1]]))
        return [
            (own.last + change * own.unit, request.weights[request.channel].interval.halves(own.scale))
            for request, own, change in zip(requests, owns, changes, strict=True)
        ]


def _inputs(request: Request, own: Scaled) -> tuple[Floats, ...]:
    """A companion without readings counts as flat, which training prepares the network for."""
    weights = request.weights[request.channel]
    blends = np.zeros((len(own.last), BLENDS, RECENT))
    for name, parts in weights.blend.items():
        if name in request.windows:
            recent = scaled(request.windows[name], request.weights[name].typical).recent
            blends += np.array(parts)[:, None] * np.nan_to_num(recent)[:, None]
    linear = (weights.linear.predict(request.windows[request.channel]) - own.last) / own.unit
    return own.recent, blends, linear, np.tile(weights.identity, (len(linear), 1))
