"""All that an action is handed. It holds only what the asker may see."""

from collections.abc import Callable
from datetime import datetime
from typing import Protocol

from actions.asker import Asker
from actions.history.protocol import History
from actions.knowledge import Knowledge
from actions.learning.protocol import Journal
from actions.warnings.protocol import Watch


class Desk(Protocol):
    @property
    def knowledge(self) -> Knowledge: ...

    @property
    def history(self) -> History: ...

    @property
    def journal(self) -> Journal: ...

    @property
    def watch(self) -> Watch: ...


OpenDesk = Callable[[Asker, datetime], Desk]
