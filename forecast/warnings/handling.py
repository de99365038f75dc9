"""What people do about a warning. Each gives the new state."""

from forecast.warnings.state import AssetState, SensorWarning
from nlu_models.errors import UserError


def acknowledge(state: AssetState, warning_id: str, person: str) -> AssetState:
    """It will not be escalated. The first to acknowledge it keeps it."""
    return _changed(state, warning_id, acknowledged_by=_find(state, warning_id).acknowledged_by or person)


def mark(state: AssetState, warning_id: str, real: bool) -> AssetState:
    """A false one stays open until the readings recover, so that it does not open anew."""
    return _changed(state, _find(state, warning_id).id, verdict="real" if real else "false")


def mute(state: AssetState, until: float) -> AssetState:
    """For the whole asset. A time in the past ends the mute."""
    return state.model_copy(update={"muted_until": until})


def _find(state: AssetState, warning_id: str) -> SensorWarning:
    for warning in state.open + state.closed:
        if warning.id == warning_id:
            return warning
    raise UserError(f"{state.asset} has no recent warning {warning_id}. List the open warnings to see their ids.")


def _changed(state: AssetState, warning_id: str, **fields: str) -> AssetState:
    def changed(warnings: tuple[SensorWarning, ...]) -> tuple[SensorWarning, ...]:
        return tuple(each.model_copy(update=fields) if each.id == warning_id else each for each in warnings)

    return state.model_copy(update={"open": changed(state.open), "closed": changed(state.closed)})
