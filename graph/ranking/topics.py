"""The other ranker: supervised LDA gathers the wordings of a symptom into topics, and naive Bayes weighs the causes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np

from graph.ranking.search import Search
from graph.ranking.sparse import Floats, Ints
from nlu_models.errors import UserError

TOPICS = 80
# Each supervising symptom slows the sampler, so only the commonest are used.
MOST_SYMPTOMS = 12
MOST_CASES = 3000
ITERATIONS = 60
FOLDING_STEPS = 8
PRIOR = 0.02
# A question's words are far from independent: together they count as this many.
EVIDENCE = 3.0


@dataclass(frozen=True)
class Topics:
    words: Floats  # feature by topic: P(feature | topic)
    causes: Floats  # cause by topic: log P(topic | cause)
    priors: Floats  # log P(cause)

    def probabilities(self, features: Ints) -> Floats:
        """Of every cause that it was fitted to."""
        scores = self.priors + EVIDENCE * self.causes @ _mixture(self.words[features[features < len(self.words)]])
        shares: Floats = np.exp(scores - np.logaddexp.reduce(scores))
        return shares


def can_fit_topics() -> bool:
    return find_spec("tomotopy") is not None


def fit_topics(
    search: Search, texts: Sequence[Sequence[str]], symptoms: Sequence[frozenset[str]], cause_of: Ints
) -> Topics | None:
    """Each text is a case's features, with the keys of its fused symptoms. None where there is nothing to learn."""
    if not can_fit_topics():
        raise UserError('Ranking by topics needs the package tomotopy. Run: pip install ".[train]"')
    import tomotopy

    classes = [key for key, _ in Counter(key for keys in symptoms for key in sorted(keys)).most_common(MOST_SYMPTOMS)]
    # An empty document aborts the process.
    sample = [case for case in range(0, len(texts), len(texts) // MOST_CASES + 1) if texts[case]]
    if not (classes and sample):
        return None
    model = tomotopy.SLDAModel(k=TOPICS, vars="l" * len(classes), alpha=PRIOR, seed=1)
    for case in sample:
        model.add_doc(texts[case], y=[float(key in symptoms[case]) for key in classes])
    model.train(ITERATIONS, workers=1)
    words = np.zeros((len(search.names), TOPICS), np.float32)
    words[[search.places[word] for word in model.used_vocabs]] = np.transpose(
        [model.get_topic_word_dist(topic) for topic in range(TOPICS)]
    )
    mixtures = np.array([_mixture(words[search.query(text).features]) for text in texts])
    counts = np.full((cause_of.max() + 1, TOPICS), PRIOR)
    np.add.at(counts, cause_of, mixtures)
    return Topics(words, np.log(counts / counts.sum(axis=1, keepdims=True)), np.log(np.bincount(cause_of)))


def _mixture(words: Floats) -> Floats:
    """A text's share of each topic, by expectation and maximisation."""
    words = words[words.any(axis=1)]
    shares: Floats = np.full(TOPICS, 1 / TOPICS)
    for _ in range(FOLDING_STEPS):
        counts = shares * ((1 / (words @ shares)) @ words) + PRIOR
        shares = counts / counts.sum()
    return shares
