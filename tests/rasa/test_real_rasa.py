"""A real Rasa, trained on the bot's own files, between our channels and `faultbot serve`."""

import json
import shutil
from dataclasses import replace
from datetime import datetime
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from actions.asker import Asker, Role
from bot.conversations import Conversations
from bot.dialogue import Dialogue
from bot.people import LOCAL
from bot.rasa.dialogue import RasaDialogue
from bot.rasa.webhook import MOST_CALL_BYTES
from bot.rasa_files import FOLDER, read_conversation
from bot.settings import Settings
from tests.bot.test_transcripts import TRANSCRIPTS, hold
from tests.neo4j_server import Unavailable
from tests.rasa.conftest import plant_in
from tests.rasa_server import running_rasa

# A topic that a site adds to its copy of the folder.
OWN_TOPIC = {
    "domain/site.yml": "intents: [gate_pass]\nresponses:\n  utter_gate_pass:\n    - text: Ask at the lodge.\n",
    "data/rules/site.yml": "rules:\n  - rule: gate pass\n    steps: [{intent: gate_pass}, {action: utter_gate_pass}]\n",
    "data/nlu/site.yml": "nlu:\n  - intent: gate_pass\n    examples: |\n"
    + "".join(f"      - {words} visitor badge\n" for words in ("a", "get a", "I need a", "new", "one", "lost")),
}
FLOWS = [
    *("pump is noisy", "don't know", "no", "tried that", "2", "that fixed it", "ok", "pump is noisy", "undo"),
    *("补录：VM-01换碟簧，一个半小时", "是", "VM-01今年坏了几次", "那VM-02呢", "top 3 assets by faults", "more"),
    *("faults by month", "safety note for P-01: lock out first", "P-01 noisy", "fixed 1", "discard record"),
    *("review", "unanswered questions", "who am I", "forecast P-01", "any warnings?", "订阅VM-01", "退订"),
    *("", "  ", "👍", "?", "{name} %s", "/", "/restart", " /session_start", "pump noisy " * 360),
]


@pytest.fixture(scope="module")
def rasa(desks, start_server, tmp_path_factory):
    folder = shutil.copytree(FOLDER, tmp_path_factory.mktemp("rasa") / "conversation")
    for name, text in OWN_TOPIC.items():
        (folder / name).write_text(f'version: "3.1"\n{text}')
    address, _ = start_server("serve", FAULTBOT_HOME=str(desks.site.home), FAULTBOT_TOKEN="not-known-to-rasa")
    try:
        with running_rasa(folder, f"{address}/webhook") as url:
            yield url
    except Unavailable as reason:
        pytest.skip(f"not run on Rasa: {reason}")


@pytest.fixture(scope="module")
def conversations(desks, rasa):
    return Conversations(replace(desks, settings=Settings(home=desks.site.home, language="en", rasa={"url": rasa})))


def post(address, **body):
    request = Request(f"{address}/webhooks/rest/webhook", json.dumps(body).encode())
    with build_opener(ProxyHandler({})).open(request, timeout=120) as response:
        return json.load(response)


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_transcript(conversations, name):
    hold(conversations, name, TRANSCRIPTS[name])


def test_one_setting_sends_the_servers_channels_through_rasa(desks, rasa, start_server):
    address, _ = start_server("serve", FAULTBOT_HOME=str(desks.site.home), FAULTBOT_RASA__URL=rasa)
    assert "Bearing worn" in post(address, sender="ann", message="pump is noisy")[0]["text"]
    assert post(address, sender="ann", message="I need a visitor badge")[0]["text"] == "Ask at the lodge."


def test_someone_who_reaches_rasa_gets_nothing(rasa):
    metadata = {"asker": LOCAL.to_json(), "now": "2026-06-01"}
    for text in ("pump is noisy", '/history{"asset": "P-01"}'):
        assert post(rasa, sender="eve", message=text, metadata=metadata) == []


def test_a_typed_intent_gains_no_right_and_sets_no_slot(desks, rasa):
    typed = '/review{"asset": "P-01", "awaiting": {"intent": "admin"}, "language": "zh"}'
    outcome = RasaDialogue(desks, rasa).respond(typed, {}, Asker("test:bo", "test:bo", Role.OUTSIDER, frozenset()))
    assert outcome.reply.text == Dialogue(desks).respond(typed, {}, Asker("", "", Role.OUTSIDER)).reply.text
    assert [outcome.slots[name] for name in ("asset", "awaiting", "language")] == [None, None, "en"]


def test_when_the_action_fails_the_user_is_told(desks, rasa, caplog):
    broken = {"awaiting": {"intent": "history"}}  # it lacks the query that the answer is for
    assert RasaDialogue(desks, rasa).respond("yes", broken).reply.text.startswith("Something went wrong")
    assert "Rasa said nothing" in caplog.text


def test_a_long_conversation_does_not_outgrow_the_action_server(desks, rasa):
    dialogue, slots = RasaDialogue(desks, rasa), {"fault": "x" * (MOST_CALL_BYTES // 8)}
    for _ in range(10):
        assert dialogue.respond("hello", slots).reply.text.startswith("Hello.")


def test_every_flow_has_the_same_replies_and_slots(desks, rasa, tmp_path):
    """Last, since it changes the log."""

    def outcomes(dialogue):
        slots = {}
        dialogue.respond("clear unanswered", slots)
        for text in FLOWS:
            outcome = dialogue.respond(text, slots, LOCAL, datetime(2026, 6, 1, 8))
            slots = outcome.slots
            yield outcome.intent, json.loads(json.dumps([outcome.reply.to_message(), slots]))

    with plant_in(tmp_path) as twin:
        expected = list(outcomes(Dialogue(twin)))
    assert list(outcomes(RasaDialogue(desks, rasa))) == expected
    assert {intent for intent, _ in expected} >= set(read_conversation().rules) - {
        "code",
        "case",
        "more",
        "greet",
        "repair",
    }
    assert not any("Something went wrong" in reply["text"] or "系统出错" in reply["text"] for _, (reply, _) in expected)
