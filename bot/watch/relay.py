"""Words each pending push for each of its readers, and hands it to the outbox. Doing so twice sends nothing twice."""

from dataclasses import replace
from datetime import datetime

from actions.asker import Asker
from actions.turn import Turn
from actions.warnings.items import Notice, Silence
from actions.warnings.pushes import notice_push, silence_push
from actions.wording import Language, wording
from bot.desks import Desks
from bot.message import Message
from bot.state.protocol import KEY_SECONDS
from bot.watch.records import Push, Records
from bot.watch.sensors import Sensors
from bot.watch.subscriptions import Subscriptions
from bot.watch.visibility import restrict_asset, restrict_notice
from graph.directory import Asset


def relay(desks: Desks, sensors: Sensors, asset_id: str, pushes: tuple[Push, ...], now: float) -> None:
    ledger, asset = desks.site.store.ledger, sensors.asset(asset_id)
    restore_id = desks.site.get_restore_id()
    local = datetime.fromtimestamp(int(now), desks.settings.zone).replace(tzinfo=None)
    # The outbox forgets a key after a time, and would then send it again.
    for push in (push for push in pushes if now - push.time < KEY_SECONDS):
        is_escalation = push.kind == "escalated"
        readers = _supervisors(desks, asset) if is_escalation else Subscriptions(ledger).readers(asset, sensors.asset)
        for asker, language in readers:
            desk = desks.open(asker, local)
            turn = Turn("", wording(language), {}, asker, local, desk)
            if not push.about:
                reply = silence_push(turn, push.kind, Silence(restrict_asset(asset, desk), push.channels, push.since))
            elif notice := restrict_notice(Notice(push.number, asset, push.about), desk):
                reply = notice_push(turn, push.kind, notice)
            else:
                continue
            reply = replace(reply, rights=asker.rights, restore_id=restore_id)
            desks.post.push(asker.chat, reply, f"warning {push.key}")
    sent = {push.key for push in pushes}
    Records(ledger).update(asset_id, lambda old: old.but(pushes=tuple(p for p in old.pushes if p.key not in sent)))


def _supervisors(desks: Desks, asset: Asset) -> list[tuple[Asker, Language]]:
    chosen = [desks.people.asker(Message(id, id, "")) for id in desks.people.in_charge_of(asset.workshop)]
    return [(one, _language(desks, one.person)) for one in chosen]


def _language(desks: Desks, person: str) -> Language:
    subscribed = [each.language for each in Subscriptions(desks.site.store.ledger).of(person)]
    spoken: Language | None = desks.state.slots(Message(person, person, "").conversation).get("language")
    return subscribed[-1] if subscribed else spoken or desks.settings.language
