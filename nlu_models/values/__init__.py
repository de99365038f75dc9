"""Parsers for numbers, durations, money, dates and periods, in Chinese and English.

Each module has two kinds of function. `parse_*` converts a whole string, and returns None unless all of it is one
value. `find_*` yields a `ValueSpan` for each value in a longer text, and never reads a fragment of a longer numeral.
Both normalize width, case and script themselves. Exported patterns match text that `fold` has normalized.
"""
