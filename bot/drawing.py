"""Draws attachments in a process of their own, so that a chart never holds up other people's answers."""

import asyncio
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache

from actions.reply import Attachment
from bot.orphans import end_with_parent


async def draw(attachment: Attachment) -> bytes:
    try:
        return await asyncio.get_running_loop().run_in_executor(_drawer(), _content_of, attachment)
    except BrokenProcessPool:
        _drawer.cache_clear()
        raise


@cache
def _drawer() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=end_with_parent)


def _content_of(attachment: Attachment) -> bytes:
    from actions.charts.drawing import content_of  # loads matplotlib

    return content_of(attachment)
