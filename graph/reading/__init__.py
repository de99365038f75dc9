"""Files as people save them in, cases and fault codes out."""
