"""Outlooks, warnings and subscriptions."""
