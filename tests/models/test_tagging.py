from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlu_models.serving.decoding import KEEP_FROM, decode
from nlu_models.serving.prediction import Entity
from nlu_models.serving.tags import OUTSIDE, legal_transitions, span_tags, tag_count
from nlu_models.serving.windows import WINDOW_PIECES, Cutter
from nlu_models.training.encoder import load_encoder
from nlu_models.training.nesting import flat_layers, layers_needed


@pytest.fixture(scope="module")
def cutter(recipe):
    _, tokenizer = load_encoder(recipe.encoder, embeddings_only=True)
    return Cutter(tokenizer)


def test_only_whole_spans_of_one_label_are_legal():
    legal = legal_transitions(labels=2)
    paths = {
        p for p in product(range(tag_count(2)), repeat=2) if all(legal[m] for m in pairwise((OUTSIDE, *p, OUTSIDE)))
    }
    one_word = [OUTSIDE, *span_tags(0, 1), *span_tags(1, 1)]
    assert paths == {*product(one_word, repeat=2), tuple(span_tags(0, 2)), tuple(span_tags(1, 2))}


@pytest.mark.parametrize("seed", range(6))
def test_a_confidence_is_the_share_of_all_paths_that_hold_the_span(seed):
    words, chance = 4, np.random.default_rng(seed)
    scores = chance.normal(scale=3, size=(words, 1, tag_count(2)))
    transitions = np.where(legal_transitions(2), chance.normal(size=(9, 9)), -10_000.0)
    spans = [Entity(start, end, label) for label in "ab" for end in range(1, words + 1) for start in range(end)]
    total, weights = 0.0, Counter()
    for path in product(range(tag_count(2)), repeat=words):
        moves = sum(transitions[move] for move in pairwise((OUTSIDE, *path, OUTSIDE)))
        if weight := np.exp(scores[range(words), 0, path].sum() + moves):
            total += weight
            for span in spans:
                if list(path[span.start : span.end]) == span_tags("ab".index(span.label), span.end - span.start):
                    weights[span] += weight

    found = decode(scores, transitions, "ab", [(word, word + 1) for word in range(words)])
    assert found
    assert set(found) >= {span for span in spans if weights[span] / total > 0.5}
    for entity in found:
        assert KEEP_FROM <= entity.confidence == pytest.approx(weights[entity] / total)
    assert not any(one.overlaps(other) for one, other in pairwise(found))


def test_nested_spans_go_into_layers_from_the_outside_in():
    outer, inner, beside = Entity(0, 11, "part"), Entity(4, 11, "part"), Entity(12, 19, "failure")
    assert flat_layers([inner, beside, outer, outer]) == [[outer, beside], [inner]]
    assert layers_needed([[outer, inner]]) == 2
    assert layers_needed([[outer, inner]] + [[outer]] * 1000) == 1


def test_words_are_found_in_mixed_text(cutter):
    text = "２号ECU报警, pump#12"
    words = [text[start:end] for start, end in cutter.cut(text).words]
    assert words == ["２", "号", "ECU", "报", "警", ",", "pump", "#", "12"]


@given(st.text(st.characters(), max_size=60), st.integers(1, 40))
def test_windows_fit_the_encoder_and_cover_every_word(cutter, text, repeats):
    cut = cutter.cut(text * repeats)
    covered = {window.first_word + word for window in cut.windows for word in range(len(window.word_starts))}
    assert covered == set(range(len(cut.words)))
    assert all(len(window.pieces) <= WINDOW_PIECES + 2 for window in cut.windows)
