"""A made-up plant: its logs, and sensors that drift."""
