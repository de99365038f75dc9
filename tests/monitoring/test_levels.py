from contextlib import closing

from actions.reply import Reply
from actions.warnings.items import Repeat
from bot.delivery.failures import Failures
from bot.delivery.letter import Letter
from bot.monitoring.levels import Levels
from bot.watch.records import Records
from tests.bot.conftest import _without_the_developers_settings, site  # noqa: F401
from tests.bot.plant import FAULTS, desks_of

CASES = sum(count for count, *_ in FAULTS)


def _levels(desks) -> dict[str, float]:
    samples = (sample for family in Levels(desks).collect() for sample in family.samples)
    return {" ".join([each.name.removeprefix("faultbot_"), *each.labels.values()]): each.value for each in samples}


def test_levels_are_read_from_the_stores_and_outlast_the_loss_of_one(site):  # noqa: F811
    desks = desks_of(site)
    with closing(desks.state):
        for key in "abc":
            desks.post.push("slack:C1", Reply("Too hot", "en"), key)
        [job] = desks.state.queues.claim("out:slack", "worker", 1, 60)
        Failures(desks.state).record(job, Letter(**job.body))
        repeats = Repeat("a", "Bearing worn", (1,), 1), Repeat("b", "Shaft bent", (2,), 1, cleared_at=2)
        Records(site.store.ledger).update("P-01", lambda record: record.but(repeats=repeats))
        lasting = {"cases": CASES, "open_warnings": 1, "store_up cases": 1}
        waiting = {"inbox_waiting": 0, "outbox_waiting": 2, "outbox_failed": 1}
        assert _levels(desks) == lasting | waiting | {"store_up state": 1}
    assert _levels(desks) == lasting | {"store_up state": 0}
