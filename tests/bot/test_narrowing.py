"""Questions that tell close causes apart, and what is told after the first reply."""

from contextlib import closing

import pytest

from actions.asker import Asker, Role
from bot.dialogue import Dialogue
from graph.site import Site
from graph.store.sqlite import SqliteStore
from tests.bot.plant import desks_of
from tests.graph.logs import add, log

EAST, WEST = {"workshop": "East", "asset": "P-01", "code": "E7"}, {"workshop": "West", "asset": "P-02", "code": "E7"}
CASES = log(
    (7, "pump noisy, casing hot", "bearing worn", "replaced bearing", EAST),
    (6, "pump noisy, pressure low", "impeller cracked", "replaced impeller", WEST),
    (2, "pump noisy, pressure low", "strainer blocked", "cleaned strainer", EAST),
    (9, "传送带跑偏", "托辊磨损", "更换托辊", {}),
)


class Talk:
    def __init__(self, dialogue, workshops=None):
        self._dialogue, self._slots = dialogue, {}
        self._asker = Asker("test:ann", "test:ann", Role.TECHNICIAN, workshops)

    def say(self, text):
        _, self.reply, self._slots = self._dialogue.respond(text, self._slots, self._asker)
        return [card["cause"] for card in self.reply.cards]


@pytest.fixture(scope="module")
def pumps(tmp_path_factory):
    home = tmp_path_factory.mktemp("pumps")
    with closing(SqliteStore(home / "site.db")) as store:
        add(site := Site(store, home), CASES)
        yield Dialogue(desks_of(site))


def test_yes_and_no_favour_different_causes(pumps):
    firsts = set()
    for answer in ("yes", "no"):
        talk = Talk(pumps)
        talk.say("pump noisy")
        assert talk.reply.facts["question"]["about"] in talk.reply.closing
        assert [button["payload"] for button in talk.reply.buttons[:3]] == ["yes", "no", "don't know"]
        firsts.add(talk.say(answer)[0])
    assert firsts == {"bearing worn", "impeller cracked"}


def test_not_knowing_keeps_the_order_and_brings_another_question_three_times_at_most(pumps):
    talk = Talk(pumps)
    first, asked = talk.say("pump noisy"), []
    while question := talk.reply.facts.get("question"):
        asked.append(tuple(question.values()))
        assert talk.say("don't know") == first
    assert len(set(asked)) == len(asked) == 3


def test_a_clear_cause_needs_no_question(pumps):
    talk = Talk(pumps)
    assert talk.say("传送带跑偏") == ["托辊磨损"]
    assert "question" not in talk.reply.facts


def test_a_number_picks_a_cause_while_a_question_is_open(pumps):
    talk = Talk(pumps)
    second = talk.say("pump noisy")[1]
    assert talk.say("2") == [second]


def test_what_was_tried_goes_down_and_stays_down(pumps):
    talk = Talk(pumps)
    first = talk.say("pump noisy")[0]
    assert talk.say("tried 1")[-1] == first
    assert talk.reply.cards[-1]["flag"] == "tried"
    assert talk.say("and the casing is hot")[0] != first
    assert talk.say("pump noisy")[0] == first


@pytest.mark.parametrize("added", ["and the pressure is low", "the bearing is not worn"])
def test_an_afterthought_joins_the_fault(pumps, added):
    talk = Talk(pumps)
    talk.say("pump noisy")
    assert talk.say(added)[0] == "impeller cracked"
    assert {"part": "pump", "failure": "noisy", "negated": False} in talk.reply.facts["faults"]


def test_the_asset_is_remembered_and_said(pumps):
    talk = Talk(pumps)
    talk.say("p02 casing hot")
    assert talk.say("pump noisy")[0] == "impeller cracked"
    assert talk.reply.lead.startswith("Asset: P-02")


@pytest.mark.parametrize(
    "text", ["pump noisy", "pump noisy, pressure low", "what is E7", "how do I replace the impeller"]
)
def test_nothing_of_another_workshop_is_shown_or_counted(pumps, text):
    talk = Talk(pumps, frozenset(["East"]))
    talk.say(text)
    assert "impeller" not in str(talk.reply.cards) + talk.reply.text
    assert "15" not in talk.reply.lead
    assert bool(talk.reply.cards) == ("impeller" not in text)
