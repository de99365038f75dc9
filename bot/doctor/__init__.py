"""Tries everything that the settings name, and says what is wrong and how to mend it."""
