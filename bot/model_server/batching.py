"""Joins the requests that arrive while the model is busy. Nothing ever waits for a batch to fill."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

from nlu_models.serving.prediction import Prediction

MOST_WAITING = 256  # requests

Predict = Callable[[Sequence[str]], list[Prediction]]


@dataclass(frozen=True, slots=True)
class _Request:
    texts: Sequence[str]
    answer: asyncio.Future[list[Prediction]]


class Batcher:
    def __init__(self, predict: Predict, threads: int, batch_texts: int) -> None:
        self._predict = predict
        self._threads = threads
        self._batch_texts = batch_texts
        self._waiting: asyncio.Queue[_Request] = asyncio.Queue(MOST_WAITING)

    def submit(self, texts: Sequence[str]) -> asyncio.Future[list[Prediction]]:
        """Raises asyncio.QueueFull when too many requests are waiting."""
        request = _Request(texts, asyncio.get_running_loop().create_future())
        self._waiting.put_nowait(request)
        return request.answer

    async def run(self) -> None:
        """Until it is cancelled."""
        with ThreadPoolExecutor(self._threads, thread_name_prefix="model") as pool:
            await asyncio.gather(*(self._work(pool) for _ in range(self._threads)))

    async def _work(self, pool: ThreadPoolExecutor) -> None:
        while True:
            await self._answer(await self._next_batch(), pool)

    async def _next_batch(self) -> list[_Request]:
        batch = [await self._waiting.get()]
        size = len(batch[0].texts)
        while size < self._batch_texts and not self._waiting.empty():
            batch.append(self._waiting.get_nowait())
            size += len(batch[-1].texts)
        return batch

    async def _answer(self, batch: list[_Request], pool: ThreadPoolExecutor) -> None:
        texts = [text for request in batch for text in request.texts]
        try:
            predictions = iter(await asyncio.wrap_future(pool.submit(self._predict, texts)))
        except Exception as error:
            if len(batch) > 1:
                # One request's text, or the size of the batch, must not fail the others.
                for request in batch:
                    await self._answer([request], pool)
            elif not batch[0].answer.cancelled():
                batch[0].answer.set_exception(error)
            return
        for request in batch:
            own = list(islice(predictions, len(request.texts)))
            if not request.answer.cancelled():
                request.answer.set_result(own)
