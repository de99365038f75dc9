"""Decides which intent a message has."""
