"""The robot's callbacks as messages, and who is not to be heard."""

import json
import logging
import re
from contextlib import suppress
from pathlib import Path

from bot.channels.wecom.addresses import GROUP, ROBOT, is_member
from bot.channels.wecom.robot_socket import Frame, text_at, within
from bot.message import Message
from bot.settings.wecom import WecomRobotSettings

log = logging.getLogger(__name__)

# Some clients end a mention with U+2005, and only then is the end of a name with spaces known.
_MENTION = re.compile(r"@[^@\n\u2005]{1,40}\u2005|@[^\s@]+")


class Audience:
    """Colleagues, and groups where nobody else has been seen."""

    def __init__(self, settings: WecomRobotSettings, outsiders_path: Path | None) -> None:
        """`outsiders_path` has a JSON line [group, user, corp] for each group in which an outsider has written."""
        self._settings, self._outsiders_path = settings, outsiders_path
        self._shared: set[str] = set()

    def load_outsiders(self) -> None:
        """Each is judged again, since wecom_robot.corp_id may have been corrected."""
        if self._outsiders_path and self._outsiders_path.exists():
            for line in self._outsiders_path.read_bytes().splitlines():
                with suppress(ValueError):  # a blank line, or one cut short by a full disk
                    group, user, corp = json.loads(line)
                    if self._is_outsider(user, corp):
                        self._shared.add(group)

    def admits(self, body: Frame) -> bool:
        user, corp, group = text_at(body, "from", "userid"), text_at(body, "from", "corpid"), _group(body)
        if self._is_outsider(user, corp):
            cure = f" If {corp!r} is your own, set wecom_robot.corp_id to it." if corp else ""
            log.warning("The WeCom robot ignores %r, who is outside the organisation.%s", user, cure)
            if group and group not in self._shared:
                self._shared.add(group)
                self._save_outsider(group, user, corp)
            return False
        if group is not None and not self.has_group(group):
            log.warning("The WeCom robot ignores group %r: it has outsiders, or is not in wecom_robot.groups.", group)
            return False
        return True

    def has_group(self, group: str) -> bool:
        listed = self._settings.groups
        return bool(group) and group not in self._shared and (listed is None or group in listed)

    def _is_outsider(self, user: str, corp: str) -> bool:
        return not is_member(user) or corp not in ("", self._settings.corp_id)

    def _save_outsider(self, group: str, user: str, corp: str) -> None:
        if not self._outsiders_path:
            return
        try:
            with self._outsiders_path.open("a", encoding="utf-8") as file:
                file.write(f"\n{json.dumps([group, user, corp])}")
        except OSError as error:
            log.error("Cannot record in %s that group %r has outsiders: %s", self._outsiders_path, group, error)


def click_of(body: Frame) -> Frame:
    """Empty for anything else. WeCom's documents and its SDK put the click's fields at different depths."""
    event = within(body, "event")
    is_click = event.get("eventtype") == "template_card_event"
    return (within(event, "template_card_event") or event) if is_click else {}


def message_of(frame: Frame, robot_name: str) -> Message | None:
    body = within(frame, "body")
    person, group = f"{ROBOT}:{text_at(body, 'from', 'userid')}", _group(body)
    chat = f"{ROBOT}:{GROUP}{group}" if group else person
    if frame.get("cmd") == "aibot_event_callback":  # its request id cannot carry an answer
        key = text_at(click_of(body), "event_key")
        return Message(person, chat, key, thread={"asker": person}) if key else None
    text = _without_mention(_words(body), robot_name, bool(group))
    thread = {"asker": person, "chat": chat, "request": text_at(frame, "headers", "req_id")}
    quoted = within(body, "quote")
    quote = _words(quoted)
    quote = _without_mention(quote, robot_name, bool(group) and quote.startswith("@"))
    has_media = body.get("msgtype") != "text" or quoted.get("msgtype", "text") != "text"
    return Message(person, chat, text, unreadable=has_media and not (text or quote), thread=thread, quote=quote)


def _group(body: Frame) -> str | None:
    chat, kind = text_at(body, "chatid"), body.get("chattype")
    return chat if kind == "group" or (chat and kind != "single") else None


def _words(body: Frame) -> str:
    items = within(body, "mixed").get("msg_item")
    texts = [
        text_at(item, "text", "content") or text_at(item, "voice", "content")
        for item in (items if isinstance(items, list) else [body])
        if isinstance(item, dict)
    ]
    return "\n".join(filter(None, texts)).strip(" \n")


def _without_mention(text: str, name: str, in_group: bool) -> str:
    spellings = [r"\s+".join(map(re.escape, name.removeprefix("@").split()))] if name else []
    own = re.search("@(?:" + "|".join([*spellings, r"fault\s?bot(?![a-z])"]) + ")", text, re.IGNORECASE)
    if not own and in_group:  # a group passes on only what mentions the robot
        own = _MENTION.match(text) or next(reversed(list(_MENTION.finditer(text))), None)
    return f"{text[: own.start()].rstrip()} {text[own.end() :].lstrip()}".strip() if own else text.strip()
