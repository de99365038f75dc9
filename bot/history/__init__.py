"""Questions about fault history."""
