"""How WeCom's people and chats are written, and which of them are colleagues."""

import re

ROBOT, APP, WEBHOOK = "wecom-robot", "wecom-app", "wecom-webhook"
GROUP = "group/"  # before a group's id: a push must say which kind of chat it is for

# A member of a linked organisation is "corp/user". To the app, "a|b" and "@all" name many people.
_MEMBER = re.compile(r"[^\s/|@][^\s/|]{0,127}")
_WECHAT_CONTACT = re.compile(r"wm[\w-]{30,}", re.ASCII)


def id_of(address: str) -> str:
    return address.partition(":")[2]


def is_member(user: str) -> bool:
    return bool(_MEMBER.fullmatch(user)) and not _WECHAT_CONTACT.fullmatch(user)
