"""English stems. The tagger's words are looked up among the ranker's, so both must stem alike."""

from functools import lru_cache

import Stemmer


@lru_cache(50_000)
def stem(word: str) -> str:
    return str(Stemmer.Stemmer("english", 0).stemWord(word))  # one stemmer cannot be shared between threads
