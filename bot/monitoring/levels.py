"""What the stores hold. It is read when Prometheus asks, so every worker reports the same."""

from collections.abc import Iterator

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from bot.delivery.failures import Failures
from bot.delivery.letter import INCOMING, OUTGOING
from bot.desks import Desks
from nlu_models.errors import UserError


class Levels(Collector):
    def __init__(self, desks: Desks) -> None:
        self._desks = desks

    def collect(self) -> Iterator[GaugeMetricFamily]:
        """A store that is away costs only its own figures."""
        up = GaugeMetricFamily("faultbot_store_up", "Whether the store could be read.", labels=["store"])
        for store, read in (("cases", self._of_cases), ("state", self._of_state)):
            try:
                yield from read()
                up.add_metric([store], 1)
            except UserError:
                up.add_metric([store], 0)
        yield up

    def _of_cases(self) -> Iterator[GaugeMetricFamily]:
        from bot.watch.records import Records  # it loads the forecasts, which a bot without sensors has no use for

        site = self._desks.site
        yield GaugeMetricFamily("faultbot_cases", "Cases in the log.", site.advisor().case_count)
        records = Records(site.store.ledger).all().values()
        count = sum(warning.cleared_at is None for record in records for warning in record.warnings)
        yield GaugeMetricFamily("faultbot_open_warnings", "Warnings that have not cleared.", count)

    def _of_state(self) -> Iterator[GaugeMetricFamily]:
        state = self._desks.state
        lengths = state.queues.lengths()
        for box, queues, step in (("inbox", INCOMING, "answered"), ("outbox", OUTGOING, "sent")):
            count = sum(length for queue, length in lengths.items() if queue.startswith(queues))
            yield GaugeMetricFamily(f"faultbot_{box}_waiting", f"Chat messages that wait to be {step}.", count)
        failed = len(Failures(state).all())
        yield GaugeMetricFamily("faultbot_outbox_failed", "Chat messages that could not be sent.", failed)
