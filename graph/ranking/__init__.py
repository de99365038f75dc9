"""From a description of a fault to causes, with probabilities."""
