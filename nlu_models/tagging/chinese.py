"""Chinese text into tokens: the cheapest way to cover it with terms of the lexicon and ordinary words."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from ahocorasick_rs import AhoCorasick, MatchKind

from nlu_models.annotation import FAULTY
from nlu_models.cues import cue_set
from nlu_models.normalise import HAN
from nlu_models.tagging.token import NO_SENSES, Token, likeliest
from nlu_models.terms import Senses, Terms

# An ordinary word costs less than two terms, so that 部门 holds no door and 轻松 nothing loose.
_TERM_COST = 10
_STRAY_CHARACTER_COST = 13
_WORD_COST_PER_CHARACTER = 8
_SPACE_COST = 3
# The dictionary glues these to their neighbours (打不开, 太高), where they have to be seen alone.
_GLUED = re.compile("[不没无未太很已了的有]")
_LOSING_TIES = frozenset({"前排", "后排"})  # 加油后排气管 has no back row in it
_RESULTS = {"坏": FAULTY, "裂": "crack", "断": "broken", "碎": "shattered"}
_ALL_HAN = re.compile(f"[{HAN}]+")
_HAS_HAN = re.compile(f"[{HAN}]")


@cache
def _dictionary() -> Callable[[str, bool], list[tuple[str, str]]]:
    import rjieba  # takes 0.15 s, which a site that writes English need not pay

    tag: Callable[[str, bool], list[tuple[str, str]]] = rjieba.tag
    return tag


def _ordinary_words(word: str, tag: str) -> tuple[tuple[int, int, str], ...]:
    """A dictionary word and the two-character words inside it, since 加工过程 may have to give up 过程."""
    words = [] if _GLUED.search(word) else [(0, len(word), tag)]
    for start in range(len(word) - 1 if len(word) > 2 else 0):
        pair = word[start : start + 2]
        if not _GLUED.search(pair) and len(inner := _dictionary()(pair, False)) == 1:
            words.append((start, start + 2, inner[0][1]))
    return tuple(words)


class ChineseReader:
    def __init__(self, terms: Terms) -> None:
        self._senses = terms.senses
        chinese = [term for term in terms.senses if not term.isascii() and _HAS_HAN.search(term)]
        mixed = [term for term in chinese if not _ALL_HAN.fullmatch(term)]
        self._terms = AhoCorasick(chinese)
        self._mixed_terms = AhoCorasick(mixed, matchkind=MatchKind.LeftmostLongest)
        self._readings = lru_cache(50_000)(self._readings_of)
        self._meaning = lru_cache(50_000)(self._meaning_of)

    def mixed_terms(self, folded: str) -> Iterator[Token]:
        """Terms such as O型圈, which straddle both scripts."""
        for _, start, end in self._mixed_terms.find_matches_as_indexes(folded):
            if not (_is_latin(folded[start - 1 : start + 1]) or _is_latin(folded[end - 1 : end + 1].ljust(2))):
                yield self._token(folded[start:end], start, end, "")

    def read(self, folded: str, start: int, end: int) -> list[Token]:
        """A space is either a pause or a line that was wrapped inside a word, so a word may cross one at a price."""
        run = folded[start:end].replace(" ", "")
        offsets = [offset for offset in range(start, end) if folded[offset] != " "]
        tags, words = self._choices(run)
        # From each place on: the least cost, and the end and part of speech of the word that starts there.
        costs, ends = [0] * (len(run) + 1), list(range(1, len(run) + 1))
        for first in range(len(run) - 1, -1, -1):
            least = _STRAY_CHARACTER_COST + costs[first + 1]
            for last, cost, tag in words.get(first, ()):
                cost += (offsets[last - 1] - offsets[first] - (last - 1 - first)) * _SPACE_COST + costs[last]
                # On a tie the longer first word wins.
                if cost < least or (cost == least and (-last, tag) < (-ends[first], tags[first])):
                    least, ends[first], tags[first] = cost, last, tag
            costs[first] = least
        tokens = []
        first = 0
        while first < len(run):
            last = ends[first]
            tokens.append(self._token(run[first:last], offsets[first], offsets[last - 1] + 1, tags[first]))
            first = last
        return tokens

    def _choices(self, run: str) -> tuple[list[str], dict[int, list[tuple[int, int, str]]]]:
        """Each character's part of speech if it stands alone, and by their start the words: end, cost and the same."""
        tags = [""] * len(run)
        words: dict[int, list[tuple[int, int, str]]] = defaultdict(list)
        first = 0
        for word, tag in _dictionary()(run, False):
            if len(word) == 1:
                tags[first] = tag
            else:
                for start, end, cost, inner_tag in self._readings(word, tag):
                    words[first + start].append((first + end, cost, inner_tag))
            first += len(word)
        for _, first, last in self._terms.find_matches_as_indexes(run, overlapping=True):
            words[first].append((last, _TERM_COST + (run[first:last] in _LOSING_TIES), ""))
        return tags, words

    def _readings_of(self, word: str, tag: str) -> list[tuple[int, int, int, str]]:
        if self._is_other_thing(word, tag):
            return [(0, len(word), _TERM_COST + 1, "n")]
        inner = () if self._is_job(word) else _ordinary_words(word, tag)
        return [(start, end, _WORD_COST_PER_CHARACTER * (end - start), inner_tag) for start, end, inner_tag in inner]

    def _is_other_thing(self, word: str, tag: str) -> bool:
        """An ordinary word with a suffix, whatever terms lie across the two: 自行|车 holds no 行车."""
        if len(word) != 3 or not tag.startswith(("n", "l")) or word[:2] in self._senses:
            return False
        return "suffix" in self._senses.get(word[2], NO_SENSES) and len(_dictionary()(word[:2], False)) == 1

    def _is_job(self, word: str) -> bool:
        """The dictionary has 换油 as one word."""
        return "repair" in self._senses.get(word[0], NO_SENSES) and "fluid" in self._senses.get(word[1:], NO_SENSES)

    def _token(self, word: str, start: int, end: int, tag: str) -> Token:
        kind, concepts, senses = self._meaning(word, tag)
        return Token(start, end, word, kind, concepts, senses, (word,), "", True)

    def _meaning_of(self, word: str, tag: str) -> tuple[str, tuple[str, ...], Senses]:
        senses = self._senses.get(word, NO_SENSES)
        return *(likeliest(senses, word) if senses else self._guess(word, tag)), senses

    def _guess(self, word: str, tag: str) -> tuple[str, tuple[str, ...]]:
        """Chinese names a thing by its last character: an unknown 某某阀 is a valve, and 拉坏 is 坏."""
        if len(word) == 2 and word[-1] in _RESULTS:
            return "failure", (_RESULTS[word[-1]],)
        if tag in ("n", "nz", "nr", "ns", "ng", "vn", "l", "j") or len(word) > 2:
            head = self._senses.get(word[-1], NO_SENSES)
            modifier = self._senses.get(word[:-1], NO_SENSES).get("part")
            # But a 手表 is no gauge.
            if "part" in head and len(word) > 1 and (modifier or word[-1] in cue_set("telling suffix")):
                return "part", (modifier or word[:-1], head["part"])
            if "suffix" in head or "part" in head:
                return "part", (word,)
        if tag in ("n", "ng", "vn", "b"):
            return "noun", (word,)
        # The dictionary takes many workshop words for names; like verbs, they count only before a head such as 阀.
        return "verb" if tag in ("v", "vg", "a", "nr", "ns", "nz", "j", "zg", "x", "") else "plain", (word,)


def _is_latin(pair: str) -> bool:
    return pair.isascii() and pair.isalnum()
