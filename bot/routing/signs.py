"""What a message must show before it is taken for a request, and not for the description of a fault."""

import re

from bot.routing.hearing import Heard
from nlu_models.normalise import fold

# Classes of words.txt: all those of any one alternative.
_SIGNS = {
    "history": "count, figure, measure, past, grouped, rank event, rank which, rank part, rank why, rank code"
    ", rank alarm, rank period, period event, period order, period amount, period which, period list, period trend"
    ", trend event, which event, list event, list order, list record, amount event, amount order",
    "record": "log, record did, record work, record part, done, did took",
    "tried": "tried, vain, still failure",
    "undo": "undo",
    "review": "review",
    "admin": "admin",
    "forecast": "predict, trend, future, reading, risk, will signal, will event, will period, will limit"
    ", will failure, will part, open signal, amount limit",
    "warnings": "warning, risk, handle, open alarm, which alarm, list alarm, open will",
    "subscribe": "subscribe, notify, start warning, when warning, start alarm",
    "unsubscribe": "unsubscribe, stop notify, stop subscribe, stop warning",
}
# These say more than the words around them do, so they raise the intent's score.
_SURE_SIGNS = {
    "record": "did done, log did, log work, did took",
    "repair": "how work",
    "forecast": "future will, future amount, future count, predict signal",
    "subscribe": "notify when",
}
_SURE = 0.2
_NEEDED, _SURELY = (
    {intent: [set(names.split()) for names in signs.split(",")] for intent, signs in table.items()}
    for table in (_SIGNS, _SURE_SIGNS)
)
STORY = 20  # words; a longer text is more likely the story of a fault than a request
_ASKING = ("count", "amount", "rank", "figure", "which", "past", "grouped", "list", "trend")
_HISTORY_CUES = ("period", "count", "amount", "rank", "figure", "measure", "grouped")
SIGNALLED = {*_SIGNS, "repair"}
# Fault reports are full of repair verbs ("REPLACE L/H HOSE"). What sets a request apart is that it asks how.
_ASKING_HOW = re.compile(
    r"\b(?:how(?! come)|whats?(?!.*\bcaus)|(?:^|(?<=the )|(?<=me ))steps (?:to|for)|procedure|ways? to|instructions)\b"
    r"|\b(?:fix for|guide to|method for)\b"
    r"|\b(?:walk|talk|take|guide|run) (?:me|us) (?:through|thru)\b"
    r"|\bwhere (?:do|should) (?:i|we) (?:start|begin)|\b(?:tips?|tricks?|advice|guidance) (?:for|on|to)\b|\bteach me\b"
    r"|(?<!不)(?:怎[么样]|咋)(?![又这那老总会了不没]|回事|样\W*$)"
    r"|如何|步骤|[方办修做]法(?!不)|流程(?![卡停中走不])|要领"
    r"|讲究|窍门|诀窍|技巧|教[我程教一下]|指导|注意事项|具体操作|先[拆装换做]哪|哪些(?!原因)|(?:[要用带]|注意)(?:什么|啥)"
)
_ASKING_AGAIN = re.compile(r"^\W*(?:and |ok\W+)?(?:what|how) about\b|呢\W*$")
_GOING_ON = re.compile(r"\W*(?:(?:and|same for|same with|now|only|just)\b|那|换成|改成|只[看要算]|再看)")


def shows(intent: str, heard: Heard) -> bool:
    if intent == "repair":
        return bool(_ASKING_HOW.search(fold(heard.text)))
    return any(map(heard.reading.classes.issuperset, _NEEDED[intent]))


def with_sure_signs(scores: dict[str, float], heard: Heard) -> dict[str, float]:
    if len(heard.reading.outline) > STORY or heard.has("vain", "chat", "stop", "but"):
        return scores
    sure = (intent for intent, signs in _SURELY.items() if any(map(heard.reading.classes.issuperset, signs)))
    return scores | {intent: scores[intent] + _SURE for intent in sure}


def asks_history(heard: Heard, otherwise: str) -> bool:
    """Whatever the examples suggest, a question that the history grammar reads in full is one."""
    if otherwise in ("record", "tried") and not heard.has("count", "amount", "rank", "figure"):
        return False
    if heard.has("predict", "future", "will", "signal", "log", "chat") or len(heard.reading.outline) > STORY:
        return False
    return heard.has(*_HISTORY_CUES) and heard.to_history == "question"


def is_thin_history(heard: Heard) -> bool:
    """Whether it has words that the grammar lacks, and also asks for no figure or is not about the plant."""
    is_ours = heard.is_technical or heard.has("measure", "past", "grouped")
    asks = heard.has(*_ASKING) or (heard.has("period") and not heard.has("failure", "cannot"))
    return not (is_ours and asks) and heard.to_history == "strange words"


def asks_for_figure(heard: Heard) -> bool:
    return heard.has("period", *_ASKING)


def goes_on(heard: Heard) -> bool:
    """As "and VM-02?" and 那上个月呢 do, and "now the pump leaks" does not."""
    said = fold(heard.text)
    return bool(_ASKING_AGAIN.search(said) or (_GOING_ON.match(said) and not heard.has("failure")))
