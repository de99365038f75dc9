import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.channels.splitting import split, utf8_size

texts = st.lists(st.sampled_from([*"a轴😀&。 \n", "\n\n", ". ", "e\u0301"]) | st.text(max_size=3)).map("".join)
sizes = st.sampled_from([utf8_size, len, lambda text: len(html.escape(text))])


@given(texts, st.integers(6, 40), sizes)
def test_pieces_fit_and_only_white_space_is_lost(text, limit, size):
    pieces = split(text, limit, size)
    assert all(piece.strip() and size(piece) <= limit for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert len(pieces) <= 1 or size(text) > limit


@pytest.mark.parametrize(
    ("text", "limit", "pieces"),
    [
        ("one\n\ntwo\nthree four", 14, ["one", "two\nthree four"]),
        ("one\ntwo three", 10, ["one", "two three"]),
        ("one two three", 7, ["one two", "three"]),
        ("主轴异响。更换轴承", 21, ["主轴异响。", "更换轴承"]),
        ("主轴异响", 8, ["主轴", "异响"]),
        ("ab👩‍🔧", 11, ["ab", "👩‍🔧"]),
        (" \n", 5, []),
    ],
)
def test_cuts_fall_at_the_best_break(text, limit, pieces):
    assert split(text, limit) == pieces


def test_a_limit_that_fits_nothing_is_an_error():
    with pytest.raises(ValueError, match="too small"):
        split("轴", 2)
