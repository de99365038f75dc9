"""What is code X? Give its meaning from the code tables, and what the log found when it was raised."""

from collections.abc import Sequence

from actions.facts import answer_facts
from actions.listing import cards_of, listing
from actions.mentions import code_in, identifiers, lettered_code
from actions.quoting import quote
from actions.reply import Reply
from actions.telling import asset_in_question, remember_told
from actions.turn import ReplyAction, Turn
from actions.wording import Wording
from graph.answer import CodeReport
from graph.case import Code
from graph.narrowing import Told
from nlu_models.codes import canonical_code, list_zero_paddings
from nlu_models.normalise import fold, language

MOST_MEANINGS = 3


class ExplainCode(ReplyAction):
    intent = "code"

    def reply(self, turn: Turn) -> Reply:
        # A bare number is no code to the tagger, but here the asker says that it is one.
        guesses = map(canonical_code, reversed(identifiers(turn.text)))
        tagged = code_in(turn.knowledge.annotate(turn.text))
        code = tagged or lettered_code(turn.text, turn.knowledge) or next(guesses, None)
        if not code:
            return turn.say("which_code")
        reports = map(turn.knowledge.code, list_zero_paddings(code))
        report = next((each for each in reports if each.meanings or each.count), None) or turn.knowledge.code(code)
        remember_told(turn, Told(asset=asset_in_question(turn)))
        if report.meanings or report.count:
            lead = "\n\n".join([*_meanings(report, turn), _history(report, turn.words)])
        else:
            lead = turn.words.say("code_unknown" if turn.knowledge.case_count() else "empty_site", code=quote(code, 40))
        facts = {
            "code": report.code,
            "meanings": [
                {"meaning": row.meaning, "model": row.model, "cause": row.cause, "repair": row.repair}
                for row in report.meanings
            ],
            "answers": answer_facts(report.answers, among=report.count),
        }
        return listing(turn, lead, cards_of(report.answers, turn.words), facts)


def fitting_meanings(meanings: Sequence[Code], turn: Turn) -> list[Code]:
    """Those for the model that the message names, or else all; the asker's language first."""
    asked = fold(turn.text)
    rows = [row for row in meanings if row.model and fold(row.model) in asked] or meanings
    return sorted(rows, key=lambda row: language(row.meaning) != turn.words.language)


def meaning_line(row: Code, words: Wording) -> str:
    code = words.say("code_for_model", code=row.code, model=quote(row.model, 40)) if row.model else row.code
    return words.say("code_meaning", code=code, text=quote(row.meaning, 240))


def _meanings(report: CodeReport, turn: Turn) -> list[str]:
    rows = fitting_meanings(report.meanings, turn)
    paragraphs = [_paragraph(row, turn.words) for row in rows[:MOST_MEANINGS]]
    if len(rows) > MOST_MEANINGS:
        paragraphs.append(turn.words.say("code_other_models", count=len(rows) - MOST_MEANINGS))
    return paragraphs or [turn.words.say("code_unlisted", code=report.code)]


def _paragraph(row: Code, words: Wording) -> str:
    cells = {"code_cause": row.cause, "code_repair": row.repair}
    advice = [words.say(phrase, text=quote(text, 240)) for phrase, text in cells.items() if text]
    return "\n".join([meaning_line(row, words), *advice])


def _history(report: CodeReport, words: Wording) -> str:
    if not report.count:
        return words.say("code_not_raised")
    return words.say("code_causes" if report.answers else "code_raised", cases=words.cases(report.count))
