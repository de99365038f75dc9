"""Where cases and the graph are kept."""
