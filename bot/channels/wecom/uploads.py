"""Uploads an attachment once for all of its recipients."""

import hashlib
import json
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence

from actions.reply import Attachment
from bot.channels.wecom.errors import INVALID_MEDIA_ID, Rejected
from bot.channels.wecom.media import Media, drawn
from bot.delivery.service import Part, Rate, Retry
from bot.locks import Locks

MEDIA_TTL_SECONDS = 71 * 3600  # a media_id lasts three days
MAX_CACHED_UPLOADS = 1000


class Uploader:
    """Caches media ids by attachment, and keeps uploads within `rates`. `upload` returns a media id."""

    def __init__(self, upload: Callable[[Media], Awaitable[str]], rates: Sequence[Rate] = ()) -> None:
        self._upload, self._rates = upload, rates
        self._upload_times: deque[float] = deque(maxlen=max((rate.parts for rate in rates), default=0))
        self._cache: dict[str, tuple[float, Part]] = {}  # expiry time and message body
        self._locks = Locks()

    async def send_attachment(self, attachment: Attachment, send: Callable[[Part], Awaitable[None]]) -> None:
        """Call `send` with the body of an image or file message. Raises Retry or Refused."""
        key = hashlib.sha256(json.dumps(attachment, sort_keys=True).encode()).hexdigest()
        async with self._locks.of(key):
            expiry, body = self._cache.get(key, (0.0, {}))
            if time.time() >= expiry:
                body = await self._upload_attachment(attachment)
                self._cache[key] = time.time() + MEDIA_TTL_SECONDS, body
                if len(self._cache) > MAX_CACHED_UPLOADS:
                    del self._cache[next(iter(self._cache))]
        try:
            await send(body)
        except Rejected as error:
            if error.code != INVALID_MEDIA_ID:
                raise
            self._cache.pop(key, None)
            raise Retry(f"WeCom no longer has {attachment['name']}, so it will be uploaded again.") from None

    async def _upload_attachment(self, attachment: Attachment) -> Part:
        self._check_rates()  # before drawing too, which costs more than the upload
        media = await drawn(attachment)
        self._check_rates()
        self._upload_times.append(time.monotonic())
        return {"msgtype": media.kind, media.kind: {"media_id": await self._upload(media)}}

    def _check_rates(self) -> None:
        times, now = self._upload_times, time.monotonic()
        delays = [times[-rate.parts] + rate.seconds - now for rate in self._rates if len(times) >= rate.parts]
        if (delay := max(delays, default=0)) > 0:
            raise Retry("WeCom's limit on uploads has been reached. It lifts by itself.", delay)
