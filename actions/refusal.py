"""How a desk says no."""

from actions.asker import Role


class Refused(Exception):
    """It carries the phrase that says why."""

    def __init__(self, phrase: str, **values: object) -> None:
        super().__init__(phrase)
        self.phrase, self.values = phrase, values


def needs_role(role: Role) -> str:
    """The phrase for somebody below that role. The least that anybody is given is a technician's."""
    return f"needs_{max(role, Role.TECHNICIAN).name.lower()}"
