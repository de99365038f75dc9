"""Limits on what a person may send, set well above real use."""

MOST_CHARACTERS = 4000  # in one message
MOST_BODY_BYTES = 64 * 1024  # in one request: room for the longest message with every character escaped
MOST_SENDER_CHARACTERS = 200
MOST_REQUESTS_A_MINUTE = 600  # from one person's token, to one worker
