"""Runs the trained models behind HTTP. Its client is nlu_models.serving.remote."""
