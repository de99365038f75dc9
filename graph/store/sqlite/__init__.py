"""The store for one machine: a single SQLite file."""

from graph.store.sqlite.store import SqliteStore

__all__ = ["SqliteStore"]
