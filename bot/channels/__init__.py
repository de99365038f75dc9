"""Ways in. A channel only converts a request to a message, and a Reply to a response."""
