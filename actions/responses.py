"""Reads a yes, a no or a don't know, however it is typed."""

import re
from typing import Literal

from nlu_models.normalise import fold

Verdict = Literal["yes", "no", "unknown"]

_LONGEST = 40
# All patterns are over the text without its spaces and punctuation.
_NOISE = re.compile(r"[^\w👍👎✅❌👌]|_")
_LEAD = r"(?:well|um+|hm+|oh|sorry|actually|[嗯呃额哦]|好像|应该|确实|我|这个|暂时|目前)*?"
_TAIL = r"(?:please|pls|thanks|thankyou|thx|yet|really|sorry|[的了啊呀吧哦呢啦嘛哈]|谢谢)*"


def _saying(words: str) -> re.Pattern[str]:
    return re.compile(f"{_LEAD}(?:(?:{words}){_TAIL}){{1,3}}")


_PLAIN: dict[Verdict, re.Pattern[str]] = {
    "unknown": _saying(
        r"i?(?:dont|donot)know|dunno|idk|(?:im|iam)?(?:notsure|unsure)|(?:ihave)?noidea|noclue|unknown|maybe|skip"
        r"|i?(?:cant|cannot)(?:tell|say|check)|i?(?:havent|didnt|not)(?:check|look)(?:ed)?|hardtosay"
        r"|不太?(?:知道|清楚|确定|晓得)|说不[好准清]|不好说|还?没(?:注意|看|查|检查|测)过?|看不出来?|跳过|未知"
    ),
    "no": _saying(
        r"n|no+|nope|nah|negative|not|none|notatall|(?:it|there)(?:isnt|isnot|snot|doesnt|doesnot|wasnt)|i?dontthinkso"
        r"|不|不是|否|并?没有?|无|不对|没发现|不会|👎|❌"
    ),
    "yes": _saying(
        r"y|ye+s+|yeah?|ye[ph]|yup|ya|correct|right|thatsright|true|exactly|indeed|(?:it|there)(?:is|does|was|has)"
        r"|ithinkso|abit|alittle|是|对|也?有|有一?点|嗯|恩|没错|正确|会|✅"
    ),
}
# These answer "shall I?". After "is it hot?", "ok" only says that the message arrived.
_CONSENT: dict[Verdict, re.Pattern[str]] = {
    "no": _saying(
        r"no|cancel|dont|donot|(?:dont|donot)save(?:it)?|discard|nevermind|wrong|取消|算了|不[用要]|[不别]保?存|错"
    ),
    "yes": _saying(
        r"yes|k|ok|okay|sure|fine|confirm(?:ed)?|save(?:it)?|goahead|doit|looksgood"
        r"|是|对|好|行|可以|要|确认|确定|保存|提交|没问题|👍|👌"
    ),
}
_THANKS = re.compile(r"(?:ok|okay|great|many|好的?|非常|太)?(?:thank|thx|ty$|cheers|谢|多谢|感谢|辛苦).{0,12}")


def is_thanks(text: str) -> bool:
    return bool(_THANKS.fullmatch(_bare(text)))


def verdict_in(text: str) -> Verdict | None:
    """None unless the text says nothing else."""
    return _match(text, _PLAIN)


def leading_verdict_in(text: str) -> Verdict | None:
    """As in "yes, very hot"."""
    return verdict_in(fold(text).partition(",")[0])


def consent_in(text: str) -> Verdict | None:
    return _match(text, _CONSENT)


def _match(text: str, patterns: dict[Verdict, re.Pattern[str]]) -> Verdict | None:
    if len(text) > _LONGEST:
        return None
    bare = _bare(text)
    return next((verdict for verdict, pattern in patterns.items() if pattern.fullmatch(bare)), None)


def _bare(text: str) -> str:
    return _NOISE.sub("", fold(text))
