"""How trained models add to the rules: in building the graph, and in reading a question."""
