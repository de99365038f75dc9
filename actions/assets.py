"""Which asset a message is about."""

from actions.choices import offer
from actions.quoting import quote
from actions.reply import Button, Reply
from actions.turn import Turn
from graph.assets import Mention
from graph.directory import Asset

MOST_CHOICES = 8


def asset_meant(turn: Turn, intent: str) -> Asset | Reply | None:
    """The one named, or else the one being talked about. A Reply asks which, or says that there is no such asset."""
    mentions, remembered = turn.knowledge.assets_in(turn.text), turn.slots.get("asset")
    if not mentions:
        return next((asset for asset in turn.knowledge.directory().assets if asset.id == remembered), None)
    # "the pump on VM-01" is about VM-01, and "the pump on VM-99" about nothing that we know.
    mention = min(mentions, key=lambda mention: len(mention.assets))
    if not mention.assets:
        return turn.say("asset_unknown", name=quote(turn.text[mention.start : mention.end], 40))
    fitting = [asset for asset in mention.assets if asset.id == remembered] or mention.assets
    if len(fitting) > 1:
        return ask_which(turn, intent, mention)
    turn.remember["asset"] = fitting[0].id
    return fitting[0]


def asset_title(asset: Asset) -> str:
    return quote(" ".join(dict.fromkeys(filter(None, (asset.id, asset.name)))), 60)


def ask_which(turn: Turn, intent: str, mention: Mention) -> Reply:
    before, after = turn.text[: mention.start], turn.text[mention.end :]
    listed = mention.assets[:MOST_CHOICES]
    choices = [Button(title=asset_title(asset), payload=f"{before} {_named(asset, turn)} {after}") for asset in listed]
    phrase = "asset_which" if len(listed) == len(mention.assets) else "asset_which_of_many"
    return offer(turn, intent, turn.words.say(phrase, count=len(mention.assets)), choices)


def _named(asset: Asset, turn: Turn) -> str:
    """An id such as 12 is just a number, unless the text says what it is."""
    return asset.id if any(map(str.isalpha, asset.id)) else turn.words.say("asset_named", id=asset.id)
