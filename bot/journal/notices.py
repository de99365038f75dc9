"""Tells supervisors that a record waits, and the colleague what became of it."""

from actions.learning.describing import for_review, review_buttons, summary
from actions.learning.items import Record
from actions.reply import Reply
from actions.wording import Language, wording
from bot.delivery.post import Post
from bot.message import Message
from bot.people import People


def ask_for_review(record: Record, people: People, post: Post, language: Language) -> None:
    words, id = wording(language), record.case.id
    text = f"{words.say('review_asked', id=id)}\n\n{for_review(record, words)}"
    reply = Reply(text, language, buttons=review_buttons(record, words))
    for person in people.in_charge_of(record.case.workshop):
        post.push(person, reply, f"review {id}")


def tell_verdict(record: Record, by: str, reason: str, people: People, post: Post) -> None:
    if not people.asker(Message(record.person, record.person, "")).sees(record.case.workshop):
        return
    words = wording(record.language)
    lines = [words.say(f"review_told_{record.status}", by=by, record=summary(record, words))]
    if reason:
        lines.append(words.say("review_told_reason", reason=reason))
    post.push(record.person, Reply("\n".join(lines), record.language), f"verdict {record.case.id}")
