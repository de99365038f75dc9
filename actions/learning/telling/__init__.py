"""Reads a repair that is told in plain words."""
