"""Acknowledging, marking and muting warnings, and setting limits."""

from actions.assets import MOST_CHOICES, asset_title
from actions.choices import offer
from actions.quoting import quote
from actions.refusal import Refused
from actions.reply import Button, Reply
from actions.turn import Turn
from actions.warnings.items import Limit, Notice, Repeat
from actions.warnings.orders import LimitOrder, Verb, mute_until, numbers_in
from actions.warnings.phrases import channel_title, channel_titles, clock, limit_title
from actions.warnings.places import ALL, Named, sensor_asset
from actions.warnings.signals import channels_meant

INTENT = "warnings"


def handle(turn: Turn, verb: Verb, named: Named) -> Reply:
    numbers, watch = numbers_in(named.rest), turn.desk.watch
    if verb in ("mute", "unmute") and not numbers and (assets := [p.name for p in named.places if p.kind == "asset"]):
        return _mute(turn, verb, named, assets)
    if numbers:
        notices = numbered(turn, numbers)
    else:
        # A push is no turn of the conversation, so "that warning" is clear only where there is just one.
        notices = [
            each for each in watch.warnings() if each.number and named.holds(each.asset) and _awaits(turn, each, verb)
        ]
        if not notices:
            return turn.say("warning_none_to_handle")
        if len(notices) > 1 and not ALL.search(named.rest):
            if watch.is_private:
                return turn.say("warning_which")
            choices = [_choice(turn, each, named) for each in notices[:MOST_CHOICES]]
            return offer(turn, INTENT, turn.words.say("warning_pick"), choices)
    if verb in ("mute", "unmute"):
        return _mute(turn, verb, named, [notice.asset.id for notice in notices])
    return Reply("\n".join(_answer(turn, verb, notice) for notice in notices), turn.words.language)


def numbered(turn: Turn, numbers: list[int]) -> list[Notice]:
    known = {notice.number: notice for notice in turn.desk.watch.warnings(cleared=True) if notice.number}
    if unknown := [number for number in numbers if number not in known]:
        raise Refused("warning_unknown", number=unknown[0])
    return [known[number] for number in dict.fromkeys(numbers)]


def set_limit(turn: Turn, order: LimitOrder, named: Named) -> Reply:
    asset = sensor_asset(turn, INTENT, named)
    if isinstance(asset, Reply):
        return asset
    if not (signals := turn.desk.watch.signals(asset.id)):
        return turn.say("limit_no_readings", asset=asset_title(asset))
    meant = channels_meant(named.rest, signals, turn.knowledge.annotate)
    channels = list(signals) if meant is None else meant
    if len(channels) != 1:
        listed = channel_titles(turn, asset.id, list(signals), most=20)
        return turn.say("limit_which", asset=asset_title(asset), signals=listed)
    turn.desk.watch.set_limit(asset.id, channels[0], *order)
    names = {"asset": asset_title(asset), "signal": channel_title(turn, asset.id, channels[0])}
    if order.value is None:
        return turn.say("limit_cleared", **names)
    return turn.say("limit_set", limit=limit_title(turn, order.side, Limit(order.value, True)), **names)


def _awaits(turn: Turn, notice: Notice, verb: Verb) -> bool:
    if verb == "unmute":
        return notice.muted_until > turn.desk.watch.now
    return verb != "acknowledge" or not notice.about.acknowledged_by


def _choice(turn: Turn, notice: Notice, named: Named) -> Button:
    """Without the warning's own number, which would be mistaken for the choice's."""
    about, id = notice.about, notice.asset.id
    subject = about.cause if isinstance(about, Repeat) else channel_title(turn, id, about.finding.channel)
    title = quote(f"{id} {subject}", 60)
    return Button(title=title, payload=f"#{notice.number} {named.rest}")


def _answer(turn: Turn, verb: Verb, notice: Notice) -> str:
    names = {"number": notice.number, "asset": asset_title(notice.asset)}
    if verb == "acknowledge":
        person = turn.desk.watch.acknowledge(notice.number).about.acknowledged_by or ""
        return turn.words.say("warning_acknowledged", person=quote(person, 60), **names)
    turn.desk.watch.mark(notice.number, verb == "real")
    return turn.words.say(f"warning_marked_{verb}", **names)


def _mute(turn: Turn, verb: Verb, named: Named, assets: list[str]) -> Reply:
    watch, assets = turn.desk.watch, list(dict.fromkeys(assets))
    until = mute_until(named.rest, turn.now).replace(tzinfo=watch.zone).timestamp() if verb == "mute" else 0
    for asset in assets:
        watch.mute(asset, until)
    listed = turn.words.say("comma").join(quote(asset, 60) for asset in assets)
    if verb == "unmute":
        return turn.say("warning_unmuted", assets=listed)
    return turn.say("warning_muted", assets=listed, first=quote(assets[0], 60), time=clock(turn, until))
