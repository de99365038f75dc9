"""Reads a history question. Every word must be accounted for, or it is asked about."""
