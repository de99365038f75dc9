"""Which assets and workshops a message names, those known only by their readings included."""

import re
from dataclasses import dataclass

from actions.assets import MOST_CHOICES, asset_meant, asset_title
from actions.choices import offer
from actions.history.reading.names import names_in
from actions.history.reading.spellings import loosely, pieces_of
from actions.history.reading.tokens import Token
from actions.quoting import quote
from actions.refusal import Refused
from actions.reply import Button, Reply
from actions.turn import Turn
from actions.warnings.items import Place
from graph.directory import Asset
from nlu_models.normalise import fold

ALL = re.compile(r"(?<![a-z])(?:all|every(?:thing|where)?)(?![a-z])|全部|所有|全厂|都")


@dataclass(frozen=True, slots=True)
class Named:
    places: list[Place]
    rest: str  # the folded text without their names

    def holds(self, asset: Asset) -> bool:
        return not self.places or any(place.holds(asset) for place in self.places)


def places_in(turn: Turn) -> Named:
    """Refuses a name that is not known, as ignoring it would widen the request to everything."""
    rest = fold(turn.text)
    found = [token for token in names_in(turn.text, rest, turn.knowledge) if token.kind in ("asset", "workshop")]
    taken: list[Token] = []
    for token in sorted(
        [*_unlogged(turn), *found], key=lambda each: (not each.value, each.start - each.end, -each.rank)
    ):
        if all(token.end <= other.start or other.end <= token.start for other in taken):
            if not token.value:
                raise Refused(f"place_unknown_{token.kind}", name=quote(turn.text[token.start : token.end], 40))
            taken.append(token)
            rest = rest[: token.start] + " " * (token.end - token.start) + rest[token.end :]
    places = [
        Place("asset" if token.kind == "asset" else "workshop", name)
        for token in sorted(taken, key=lambda each: each.start)
        for name in token.value
    ]
    return Named(list(dict.fromkeys(places)), rest)


def sensor_asset(turn: Turn, intent: str, named: Named) -> Asset | Reply:
    """Of several that fit, those with readings are meant."""
    monitored = turn.desk.watch.assets()
    fitting = [asset for asset in monitored if named.holds(asset)]
    remembered = [asset for asset in fitting if asset.id == turn.slots.get("asset")]
    if not (remembered or (named.places and fitting)) and (meant := asset_meant(turn, intent)):
        return meant
    if len(chosen := remembered or fitting) == 1:
        turn.remember["asset"] = chosen[0].id
        return chosen[0]
    if not chosen:
        return turn.say("outlook_no_sensors")
    choices = [Button(title=asset_title(one), payload=f"{one.id} {named.rest}") for one in chosen[:MOST_CHOICES]]
    phrase = "asset_which" if len(choices) == len(chosen) else "asset_which_of_many"
    return offer(turn, intent, turn.words.say(phrase, count=len(chosen)), choices)


def place_titles(turn: Turn, places: list[Place]) -> str:
    titles = (turn.words.say("place_all") if place.kind == "all" else quote(place.name, 60) for place in places)
    return turn.words.say("comma").join(titles)


def _unlogged(turn: Turn) -> list[Token]:
    monitored, folded = turn.desk.watch.assets(), fold(turn.text)
    logged = set(turn.knowledge.directory().with_ids(asset.id for asset in monitored))
    tokens = []
    for asset in monitored:
        if asset not in logged and (pieces := pieces_of(asset.id)):
            pattern = rf"(?<![a-z0-9]){loosely(pieces)}(?![a-z0-9])"
            tokens += [Token(*found.span(), "asset", (asset.id,), 1000) for found in re.finditer(pattern, folded)]
    return tokens
