"""The patterns of mqtt.topics, such as $share/GROUP/plant/+/{asset}/{channel}."""

import re
from collections.abc import Iterable

_SHARE_PREFIX_PATTERN = re.compile(r"^\$(?:share/[^/]+|queue)/")


def build_filter(pattern: str) -> str:
    return pattern.format(asset="+", channel="+")


def strip_share_prefix(pattern: str) -> str:
    """The prefix of a shared subscription is not part of the topics that are delivered."""
    return _SHARE_PREFIX_PATTERN.sub("", pattern)


def match_topic(topic: str, patterns: Iterable[str]) -> tuple[str, dict[str, str]] | None:
    """Return the first of `patterns` that `topic` matches, with the asset and the channel that it names."""
    levels = topic.split("/")
    for pattern in patterns:
        pattern_levels = strip_share_prefix(pattern).split("/")
        if len(pattern_levels) == len(levels):
            pairs = list(zip(pattern_levels, levels, strict=True))
            if all(expected in (level, "+", "{asset}", "{channel}") for expected, level in pairs):
                return pattern, {expected.strip("{}"): level for expected, level in pairs if expected.startswith("{")}
    return None
