"""Sensors that stop reporting, and report again."""

from forecast.warnings.findings import Assessment
from forecast.warnings.state import AssetState, Pulse

_MISSED_READINGS = 10
_LEAST_SECONDS = 120  # a gateway may send its readings in batches


def with_pulses(state: AssetState, seen: Assessment, now: float) -> AssetState:
    """A machine that was last seen switched off is expected to say nothing."""
    pulses = state.pulses | seen.pulses
    off = seen.off if seen.pulses else state.off
    overdue = {channel for channel, pulse in pulses.items() if _is_overdue(pulse, now)}
    if off or state.off:
        overdue &= set(state.silent)
    return state.model_copy(update={"pulses": pulses, "off": off, "silent": tuple(sorted(overdue))})


def _is_overdue(pulse: Pulse, now: float) -> bool:
    return now - pulse.time > max(_MISSED_READINGS * pulse.spacing, _LEAST_SECONDS)
