"""Readings in; forecasts and changes of warnings out. It stores nothing and says nothing."""
