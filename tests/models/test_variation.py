import random

import pytest

from nlu_models.serving.windows import Cutter
from nlu_models.training.encoder import load_encoder
from nlu_models.training.examples import Example
from nlu_models.training.rows import Row
from nlu_models.training.variation import MASKED_SHARE, masked, swapped
from tests.models.samples import KINDS, make_examples

EXAMPLES = make_examples(200, seed=1)


def mentions(examples):
    return {(example.text[e.start : e.end], e.label) for example in examples for e in example.entities}


def test_a_swapped_span_brings_its_label_and_what_it_holds():
    varied = list(swapped(EXAMPLES, random.Random(0)))
    assert mentions(varied) <= mentions(EXAMPLES)
    assert all(len(e.entities) == 2 + any(kind in e.text for kind in KINDS) for e in varied)
    assert 60 < sum(new.text != old.text for new, old in zip(varied, EXAMPLES, strict=True)) < 130


def test_a_text_without_spans_stays():
    assert list(swapped([Example("all well", ())], random.Random(0))) == [Example("all well", ())]


def test_masking_hides_some_words_and_leaves_the_rows_given(recipe):
    cutter = Cutter(load_encoder(recipe.encoder, embeddings_only=True)[1])
    mask = cutter.tokenizer.token_to_id("[MASK]")
    rows = [Row(cutter.cut("pump " * 20).windows[0], None, None)] * 100
    hidden = [row.window.pieces for row in masked(rows, cutter.tokenizer, random.Random(0))]
    assert sum(pieces.count(mask) for pieces in hidden) / 2000 == pytest.approx(MASKED_SHARE, abs=0.03)
    assert all(mask not in (pieces[0], pieces[-1]) for pieces in hidden)
    assert mask not in rows[0].window.pieces
