"""From a region that was marked in Label Studio to entities."""

import json
import re
from itertools import accumulate

from nlu_models.errors import UserError
from nlu_models.serving.prediction import Entity

# A region's quote may lack white space that the text has, or spell a line break as a backslash and an n.
_SPACING = re.compile(r"\s|\\n")


def read_region(region: object, text: str) -> list[Entity]:
    """One entity for each label, without the white space that a dragged mouse takes in at the ends."""
    match region:
        case {"start": int(start), "end": int(end), "labels": [*labels], **rest} if labels and all(
            isinstance(label, str) and label.strip() for label in labels
        ):
            start, end = _place(start, end, rest.get("text"), text)
            marked = text[start:end]
            start, end = end - len(marked.lstrip()), start + len(marked.rstrip())
            return [Entity(start, end, label) for label in labels] if start < end else []
    shown = json.dumps(region, ensure_ascii=False)[:200]
    raise UserError(f'the region {shown} needs a whole number as "start" and as "end", and a label in "labels".')


def _place(start: int, end: int, quote: object, text: str) -> tuple[int, int]:
    """Label Studio counts characters, but its early versions counted an emoji as two. The quote tells which."""
    inside = 0 <= start <= end <= len(text)
    if not isinstance(quote, str):
        if inside:
            return start, end
        raise UserError(f"the span {start}-{end} is not within the text, which has {len(text)} characters.")
    if inside and _same(quote, text[start:end]):
        return start, end
    units = [0, *accumulate(2 if character > "\uffff" else 1 for character in text)]
    if start in units and end in units and _same(quote, text[units.index(start) : units.index(end)]):
        return units.index(start), units.index(end)
    raise UserError(f"the span {start}-{end} should be {quote!r}, but the text has {text[start:end]!r} there.")


def _same(quote: str, marked: str) -> bool:
    return _SPACING.sub("", quote) == _SPACING.sub("", marked)
