"""Cases in, the fault graph out."""
