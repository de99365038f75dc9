"""History figures: what is asked, which cases count, and the formulas."""
