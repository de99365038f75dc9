"""A whole site in one file, whichever store it came from."""
