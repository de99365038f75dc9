"""From forecasts to warnings: what is found now, and what that changes. Every function is pure."""
