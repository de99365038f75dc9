"""Charts and spreadsheets, drawn when their turn comes to be sent."""

import hashlib
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from typing import Literal

from actions.reply import Attachment
from bot import drawing
from bot.delivery.service import Refused, Retry

MOST_IMAGE_BYTES = 2_000_000  # the lowest of the routes' limits; a larger chart goes as a file
MOST_FILE_BYTES = 20_000_000


@dataclass(frozen=True, slots=True)
class Media:
    name: str
    content: bytes

    @property
    def kind(self) -> Literal["image", "file"]:
        return "image" if self.name.endswith(".png") and len(self.content) <= MOST_IMAGE_BYTES else "file"

    @property
    def md5(self) -> str:
        return hashlib.md5(self.content, usedforsecurity=False).hexdigest()


async def drawn(attachment: Attachment) -> Media:
    name = attachment["name"]
    try:
        content = await drawing.draw(attachment)
    except BrokenExecutor:
        raise Retry(f"The process that was drawing {name} ended.") from None
    except Exception as error:
        raise Refused(f"Cannot draw {name}: {error!r}") from error
    if len(content) > MOST_FILE_BYTES:
        raise Refused(f"{name} is {len(content):,} bytes, and WeCom takes {MOST_FILE_BYTES:,}. Ask for less at a time.")
    return Media(name, content)
