"""Where a server runs each turn: on the spot, in a helper process, or in a thread."""
