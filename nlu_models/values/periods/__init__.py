"""Periods such as "Q3", "the last 30 days" and 去年11月至今年2月. `parsing` is the entry point."""
