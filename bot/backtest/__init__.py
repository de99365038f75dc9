"""How forecasts and warnings would have done on a file of past readings."""
