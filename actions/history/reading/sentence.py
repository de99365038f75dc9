"""A question's tokens, and which of them have been put to use."""

from collections.abc import Iterable

from actions.history.reading.tokens import Token, Unclear

# These may go unused: they add nothing to a question that is otherwise clear.
_OPTIONAL = ("and", "again", "maybe_it", "which", "each", "per", "total", "how_much", "maintenance", "all_time")


class Sentence:
    def __init__(self, text: str, tokens: Iterable[Token]) -> None:
        self.text = text
        self.tokens = [token for token in tokens if token.kind != "filler"]
        self._unused = dict.fromkeys(self.tokens)

    def all(self, *kinds: str) -> list[Token]:
        """Used or not."""
        return [token for token in self.tokens if token.kind in kinds]

    def left(self, *kinds: str) -> list[Token]:
        return [token for token in self._unused if token.kind in kinds]

    def take(self, *kinds: str) -> list[Token]:
        return self.use(*self.left(*kinds))

    def use(self, *tokens: Token) -> list[Token]:
        for token in tokens:
            self._unused.pop(token, None)
        return list(tokens)

    def beside(self, token: Token, step: int, over: tuple[str, ...] = ()) -> Token:
        """The next token in that direction, passing over those kinds. At either end, one of no kind."""
        place = self.tokens.index(token) + step
        while 0 <= place < len(self.tokens) and self.tokens[place].kind in over:
            place += step
        return self.tokens[place] if 0 <= place < len(self.tokens) else Token(0, 0, "")

    def touches(self, first: Token, second: Token) -> bool:
        """With no word between them."""
        return not self.text[min(first.end, second.end) : max(first.start, second.start)].strip(" -:：#")

    def words(self, token: Token) -> str:
        return self.text[token.start : token.end]

    def finish(self) -> None:
        if unused := [token for token in self._unused if token.kind not in _OPTIONAL]:
            raise Unclear("words", *unused)
