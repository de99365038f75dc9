"""People and subscriptions that name a workshop which the log no longer has, as after it was renamed."""

from collections.abc import Iterator

from bot.people import People
from bot.watch.subscriptions import Subscriptions
from graph.labels import normalise_label
from graph.site import Site


def describe_stale_workshops(site: Site) -> Iterator[str]:
    """Yield a message for each of them. Rights never follow a new name unasked, since it may cover more assets."""
    ledger = site.store.ledger
    limits = [(person.id, name) for person in People(ledger).all() for name in sorted(person.workshops or ())]
    subscriptions = [each for each in Subscriptions(ledger).all() if each.place.kind == "workshop"]
    if not (limits or subscriptions):
        return
    known = set(map(normalise_label, site.advisor(latest=True).directory.workshops))
    for person_id, name in limits:
        if normalise_label(name) not in known:
            yield (
                f"{person_id} is limited to workshop {name}, which the log does not have. "
                f"Run: faultbot people add {person_id} --workshop NAME"
            )
    for each in subscriptions:
        if normalise_label(each.place.name) not in known:
            yield (
                f"{each.chat} is subscribed to workshop {each.place.name}, which the log does not have, "
                "so it gets no warnings for it. Subscribe it to the new name."
            )
