"""Cases, the fault graph built from them, and the answers drawn from it."""
