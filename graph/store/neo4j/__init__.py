"""The store for many machines: a Neo4j database. docs/storage.md draws its graph and explains batches."""

from graph.store.neo4j.store import Neo4jStore

__all__ = ["Neo4jStore"]
