"""Puts history figures into words, tables and charts."""
