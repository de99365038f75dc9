import asyncio
import threading
from contextlib import closing

import pytest

from bot.turns.threads import TurnThreads
from tests.delivery.rig import until


async def test_slow_turns_hold_up_nobody_and_their_threads_end_with_them():
    released = threading.Event()

    def wait() -> threading.Thread:
        assert released.wait(60)
        return threading.current_thread()

    with closing(TurnThreads(1)) as threads:
        slow = asyncio.gather(*(threads.run(wait) for _ in range(5)))
        assert await asyncio.gather(threads.run(lambda: "quick")) == ["quick"]
        released.set()
        used = await slow
        await until(lambda: not any(thread.is_alive() for thread in used))
        assert await threads.run(lambda: "still") == "still"


async def test_quick_turns_share_one_thread(monkeypatch):
    monkeypatch.setattr("bot.turns.threads._SLOW_SECONDS", 1000)
    with closing(TurnThreads(1)) as threads:
        with pytest.raises(ZeroDivisionError):
            await threads.run(lambda: 1 / 0)
        used = await asyncio.gather(*(threads.run(threading.current_thread) for _ in range(50)))
    assert [thread.is_alive() for thread in set(used)] == [False]
