"""A real Rasa server: sending messages through it, and serving its calls to our actions."""
