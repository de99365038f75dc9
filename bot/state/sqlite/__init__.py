"""State in a SQLite file of its own, so that an import never holds up a reply."""

from bot.state.sqlite.state import SqliteState

__all__ = ["SqliteState"]
