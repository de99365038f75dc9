"""A log's cell without what its editor or scanner left in it. Offsets do not survive, so questions are not tidied."""

import html
import re

from nlu_models.normalise import HAN

_BLOCK_TAG = re.compile(r"</?(?:br|p|div|li|ul|ol|tr|td|table|h[1-6])(?:\s[^<>]{0,200})?/?>", re.IGNORECASE)
_INLINE_TAG = re.compile(r"</?(?:span|font|b|i|u|em|strong|a)(?:\s[^<>]{0,200})?>|<!--[^<>]{0,200}-->", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:[a-z]{2,6}|#[0-9]{2,5});", re.IGNORECASE)
_WRAP = re.compile(f"(?<=[{HAN}、]) (?=[{HAN}])")
_SENTENCE_END = re.compile("[。；]")
_COMMA = re.compile("[，,]")


def tidy(cell: str) -> str:
    if "<" in cell:
        cell = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n", cell))
    if "&" in cell:
        cell = _ENTITY.sub(lambda entity: html.unescape(entity[0].lower()), cell).replace("\xa0", " ")
    # Who writes with commas and full stops does not pause with spaces: those are where a printed line ended.
    if _SENTENCE_END.search(cell) and _COMMA.search(cell):
        cell = _WRAP.sub("", cell)
    return cell
