"""Sensor readings: how they arrive and where they are kept."""
