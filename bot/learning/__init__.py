"""`faultbot train`: models learned from the log alone, which serve only if they do better."""
