"""The labelling loop: texts out to Label Studio, corrections back in."""
