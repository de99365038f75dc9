"""Which of the site's work types are preventive, where their wording does not say."""

from typing import Self

from pydantic import model_validator

from bot.settings.fields import Section


class WorkTypeSettings(Section):
    preventive: tuple[str, ...] = ()
    faults: tuple[str, ...] = ()

    def get_preventive_flags(self) -> dict[str, bool]:
        """Return whether each listed work type is preventive, by its normalised label."""
        if not (self.preventive or self.faults):
            return {}
        from graph.labels import normalise_label  # slow to load, and most commands have no use for it

        return {normalise_label(name): name in self.preventive for name in (*self.preventive, *self.faults)}

    @model_validator(mode="after")
    def _check_disjoint(self) -> Self:
        if repeated := {name.casefold() for name in self.preventive} & {name.casefold() for name in self.faults}:
            raise ValueError(f"preventive and faults both list {', '.join(sorted(repeated))}")
        return self
