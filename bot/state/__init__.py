"""Short-lived state: what each conversation remembers, the messages under way, and leases."""
