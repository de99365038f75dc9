"""Adds, lists and removes safety notes."""

import re

from actions.choices import offer
from actions.learning.items import SafetyNote
from actions.quoting import quote
from actions.reply import Button, Reply
from actions.turn import Turn
from nlu_models.normalise import fold
from nlu_models.values.numbers import CHINESE_NUMERALS

MOST_LISTED = 30

_NOTE = r"(?:\bsafety (?:notes?|warnings?|tips?)|安全(?:提示|须知|注意事项|提醒|警示))"
SUBJECT = re.compile(_NOTE)
# "Safety warning light on" and 安全提示灯不亮 are faults.
COMMAND = re.compile(
    r"(?:(?:add|remove|delete|list|show)(?: a| the| all)? )?safety notes?\b"
    r"|(?:添加|删除|查看)?安全(?:提示|须知)(?![^ -~])"
)
_REMOVE = re.compile(
    r"\W*(?:please )?(?:remove|delete|drop)\b|请?(?:删[除掉]?|去掉|移除|取消)|把.*(?:删[除掉了]|去掉)了?$"
)
_ADD = re.compile(r"\b(?:add|attach|put|new|set)\b|添加|新增|设置|加")
_NUMBER = re.compile(rf"{_NOTE} ?#?(\d{{1,9}})\W*$")
# What is left of a command without these names its asset or part.
_FRAMING = re.compile(
    rf"(?:(?:添加|新增|设置|加上?)一?[条个]?|[的上])*{_NOTE}|(?:删[除掉了]|去掉)了?$|有?(?:哪些|什么)|所有|全部"
    r"|^(?:请|删[除掉]?|去掉|移除|取消|查看|看看|列出|[给为在对把])+"
    r"|\b(?:please|add|attach|put|new|set|remove|delete|drop|list|show|what|are|there|any|me|all|a|an|the|to|for|on|of|from)(?![\w-])"
)
_NUMBERED = re.compile(f"[0-9]|[{CHINESE_NUMERALS}]号")


def reply(turn: Turn) -> Reply:
    said = fold(turn.text).strip()
    head, colon, _ = said.partition(":")
    if _REMOVE.match(head):
        return _remove(turn, head)
    text = turn.text.strip()[len(head) + 1 :].strip()
    target = _target(turn.text.strip()[: len(head)])
    if not (colon or _ADD.search(head)):
        return _listing(turn, _on(turn, target))
    if not (target and text):  # 添加安全须知 锅炉 冷却后再开盖
        target, text = [
            *re.split(r"\s*[:：]\s*" if re.search("[:：]", text) else r"[\s,，]+", text or target, maxsplit=1),
            "",
        ][:2]
        if not text or (not colon and said.isascii()):
            return turn.say("note_how")
    return _add(turn, target, text)


def _target(head: str) -> str:
    for found in reversed(list(_FRAMING.finditer(fold(head)))):
        head = f"{head[: found.start()]} {head[found.end() :]}"
    return " ".join(head.split()).strip("?？.。")


def _add(turn: Turn, target: str, text: str) -> Reply:
    """A kind of machine is kept as a word, as a part is, so that it also covers the ones bought later."""
    asset, part = "", target
    for mention in turn.knowledge.assets_in(target):
        name = target[mention.start : mention.end]
        if not _NUMBERED.search(fold(name)):
            continue
        if not mention.assets:
            return turn.say("asset_unknown", name=quote(name, 40))
        part = _target(target[: mention.start] + target[mention.end :]).removeprefix("的")
        if len(mention.assets) > 1:
            commands = {
                one.id: turn.words.say("note_add", target=f"{one.id} {part}", text=text) for one in mention.assets
            }
            choices = [Button(title=id, payload=command) for id, command in commands.items()]
            return offer(turn, "admin", turn.words.say("asset_which", count=len(choices)), choices)
        asset = mention.assets[0].id
        break
    note = turn.desk.journal.add_note(asset, part, text)
    is_known = not part or any(span.label == "part" for span in turn.knowledge.annotate(part).spans)
    return turn.say("note_added" if is_known else "note_added_unknown", note=_line(turn, note), part=quote(part, 40))


def _remove(turn: Turn, said: str) -> Reply:
    if number := _NUMBER.search(said):
        return turn.say("note_removed", note=_line(turn, turn.desk.journal.remove_note(int(number[1]))))
    # Even a single match is shown first: a safety note must not go by a misreading.
    notes = _on(turn, _target(said))[:MOST_LISTED]
    choices = [
        Button(title=quote(_line(turn, note), 120), payload=turn.words.say("note_remove", number=note.number))
        for note in notes
    ]
    return offer(turn, "admin", turn.words.say("note_remove_which"), choices) if notes else turn.say("note_none")


def _on(turn: Turn, target: str) -> list[SafetyNote]:
    journal = turn.desk.journal
    if not target:
        return journal.notes()
    assets = [asset.id for mention in turn.knowledge.assets_in(target) for asset in mention.assets]
    texts = {text for asset in assets or [""] for text in journal.safety_notes(asset or None, [target])}
    return [note for note in journal.notes() if note.asset in assets or (not note.asset and note.text in texts)]


def _listing(turn: Turn, notes: list[SafetyNote]) -> Reply:
    if not notes:
        return turn.say("note_none")
    lines = [turn.words.say("note_lead"), *(_line(turn, note) for note in notes[:MOST_LISTED])]
    if len(notes) > MOST_LISTED:
        lines.append(turn.words.say("note_others", count=len(notes) - MOST_LISTED))
    return Reply("\n".join(lines), turn.words.language)


def _line(turn: Turn, note: SafetyNote) -> str:
    return turn.words.say("note_line", number=note.number, target=f"{note.asset} {note.part}".strip(), text=note.text)
