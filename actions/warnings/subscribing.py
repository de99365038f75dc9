"""Subscribing this chat to warnings, and ending that."""

import re

from actions.assets import MOST_CHOICES
from actions.choices import offer
from actions.quoting import quote
from actions.reply import Button, Reply
from actions.turn import Turn
from actions.warnings.base import WatchAction
from actions.warnings.items import EVERYWHERE, Place
from actions.warnings.places import ALL, Named, place_titles, places_in

_ASKS_WHICH = re.compile(r"subscriptions\b|\b(?:what|which|am i)\b|我的订阅|本群的订阅|订阅(?:了|列表)|哪些|查看")
_THIS_ONE = re.compile(r"\b(?:it|this (?:one|machine|asset))\b|它|这台")


class Subscribe(WatchAction):
    intent = "subscribe"

    def act(self, turn: Turn) -> Reply:
        named, watch, say = places_in(turn), turn.desk.watch, turn.words.say
        if _ASKS_WHICH.search(named.rest):
            return Reply(_current(turn), turn.words.language, private=watch.is_private)
        if not (places := _meant(turn, named)):
            return _ask_where(turn, self.intent)
        watch.subscribe(places, turn.words.language)
        phrase = "subscribed_group" if turn.asker.in_group else "subscribed"
        lines = [say(phrase, places=place_titles(turn, places))]
        held = Named(places, "").holds
        if not any(map(held, watch.assets())):
            lines.append(say("warnings_no_sensors"))
        if count := sum(held(notice.asset) for notice in watch.warnings()):
            lines.append(say("subscribed_open", count=count))
        return Reply("\n".join(lines), turn.words.language)


class Unsubscribe(WatchAction):
    intent = "unsubscribe"

    def act(self, turn: Turn) -> Reply:
        named, watch = places_in(turn), turn.desk.watch
        current, places = watch.subscriptions(), _meant(turn, named)
        if not current:
            return Reply(_current(turn), turn.words.language)
        if not places and (len(current) > 1 or _names_a_thing(turn, named)):
            choices = [
                _choice(turn, "unsubscribe", each) for each in dict.fromkeys([EVERYWHERE, *current[:MOST_CHOICES]])
            ]
            return offer(turn, self.intent, turn.words.say("unsubscribe_where"), choices)
        gone = [place for place in current if not places or EVERYWHERE in places or place in places]
        if not gone and watch.is_private:  # `places` may be the assets of a kind, which the group may not all see
            return Reply(_current(turn), turn.words.language)
        watch.unsubscribe(places if EVERYWHERE in places else gone)  # "all" also ends those hidden from the asker
        lead = turn.words.say(
            "unsubscribed" if gone else "unsubscribed_nothing", places=place_titles(turn, gone or places)
        )
        return Reply(f"{lead}\n{_current(turn)}", turn.words.language)


def _meant(turn: Turn, named: Named) -> list[Place]:
    if named.places:
        return named.places
    if turn.slots.get("asset") and _THIS_ONE.search(named.rest):
        return [Place("asset", turn.slots["asset"])]
    return [EVERYWHERE] if ALL.search(named.rest) and not _names_a_thing(turn, named) else []


def _names_a_thing(turn: Turn, named: Named) -> bool:
    """Such as a kind of machine that the log does not have."""
    said = re.sub(
        r"(?:machine|asset|alert|alarm|warning|notification)s?|group|channel|设备|机器|[预告报]警", " ", named.rest
    )
    return any(span.label == "part" for span in turn.knowledge.annotate(said).spans)


def _ask_where(turn: Turn, intent: str) -> Reply:
    shown = () if turn.desk.watch.is_private else turn.knowledge.directory().workshops[: MOST_CHOICES - 1]
    places = [EVERYWHERE, *(Place("workshop", name) for name in shown)]
    return offer(turn, intent, turn.words.say("subscribe_where"), [_choice(turn, intent, place) for place in places])


def _choice(turn: Turn, intent: str, place: Place) -> Button:
    named = f"workshop {place.name}" if place.kind == "workshop" and len(place.name) == 1 else quote(place.name, 200)
    return Button(title=place_titles(turn, [place]), payload=f"{intent} {named or 'all'}")


def _current(turn: Turn) -> str:
    places = turn.desk.watch.subscriptions()
    return turn.words.say("subscriptions" if places else "subscriptions_none", places=place_titles(turn, places))
