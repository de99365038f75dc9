"""Learning from repairs, and what administrators teach."""
