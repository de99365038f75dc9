"""Fits the log's words on a phone."""


def quote(text: str, width: int) -> str:
    """On one line, and about `width` columns at most. A Chinese character fills two."""
    text = " ".join(text.split())
    if len(text) * 2 <= width or (text.isascii() and len(text) <= width):
        return text
    used = 0
    for place, character in enumerate(text):
        used += 2 if character >= "\u2e80" else 1
        if used > width:
            # Half a word misleads: "replaced #12" must not become "replaced #1".
            space = text.rfind(" ", max(1, place - 15), place + 1)
            return text[: space if space > 0 else place].rstrip(",;，；、") + "…"
    return text
