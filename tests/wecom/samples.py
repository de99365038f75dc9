import json
import random

from actions.reply import Reply

FILES = {
    "chart.png": b"\x89PNG" + random.Random(1).randbytes(600_000),
    "large.png": b"\x89PNG" + bytes(2_200_000),
    "cases.xlsx": b"PK\x03\x04 a sheet",
    "huge.xlsx": bytes(21_000_000),
}
MORE = Reply("Bearing worn", "en", buttons=[{"title": "More", "payload": "more"}])
LONG = Reply("\n\n".join(f"第{number}条：" + "主轴温度高😀" * 30 for number in range(45)), "zh")


def attached(*names):
    return Reply("", "en", attachments=[{"kind": "sample", "name": name, "data": {}} for name in names])


async def deliver(service, chat, reply, thread=None):
    """As the outbox does, through JSON."""
    parts = json.loads(json.dumps(service.render(reply, thread or {})))
    for part in parts:
        await service.send(chat, part)
    return parts
