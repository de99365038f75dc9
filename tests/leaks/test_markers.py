"""Searches every reply, file and route for the markers of tests.leaks.marked_site.

A new intent, history grouping or route fails the test until DIALOGUES, HISTORY_QUESTIONS or `list_requests` has it.
"""

import json
import re
from collections import defaultdict
from dataclasses import asdict
from io import BytesIO
from typing import get_args
from zipfile import ZipFile

from aiohttp.test_utils import TestClient as Client
from aiohttp.test_utils import TestServer as Server

from actions.asker import Role
from actions.charts.drawing import content_of
from bot.channels.web import Welcome
from bot.conversations import Conversations
from bot.message import Message
from bot.people import Person
from bot.rasa_files import read_conversation
from bot.server.app import build_app
from graph.store.figures import Grouping
from tests.leaks.marked_site import COST_MARKER, HIDDEN, TEXT_MARKER, VISIBLE, populate_site

LIMITED = [Person(f"web:{role.name.lower()}", role, frozenset({VISIBLE})) for role in Role if role > Role.OUTSIDER]
# The control: the markers must reach this person, or the search proves nothing.
UNLIMITED = Person("web:root", Role.ADMINISTRATOR)
UNLIMITED_TECHNICIAN = Person("web:tess", Role.TECHNICIAN)
# Has every right while the site is filled and in the first dialogue, and is then a limited technician.
DEMOTED = Person("web:dora", Role.TECHNICIAN, frozenset({VISIBLE}))
PEOPLE = [*LIMITED, DEMOTED, UNLIMITED_TECHNICIAN, UNLIMITED]

# Hidden names that the dialogues type. A reply may repeat the one that its message holds.
TYPED_NAMES = re.compile(f"QZX-?[0-9]+|QZXWO-[0-9]+|{HIDDEN}", re.IGNORECASE)
GROUPINGS = {
    "asset": "设备",
    "model": "型号",
    "workshop": "车间",
    "category": "类别",
    "work type": "工单类型",
    "code": "故障代码",
    "symptom": "故障现象",
    "cause": "故障原因",
    "repair": "维修措施",
    "part": "部件",
    "spare part": "备件",
    "day": "天",
    "week": "周",
    "month": "月",
    "quarter": "季度",
    "year": "年",
}
# No question asks for it: it replaces "cause" in a log that classifies its causes, and has a test of its own.
INDIRECT_GROUPINGS = {"cause_class"}
DIALOGUES = [
    ["more", "how do I fix the first one", "yes", "hello", "help", "my id", "thanks", "你好", "帮助"],
    ["pump noisy", "more", "no", "yes", "don't know", "how do I fix the second one", "tried 1", "fixed 2", "no"],
    ["P-01 pump noisy", "don't know", "don't know", "what about P-03?", "what about P-04?", "what about QZX-07?"],
    ["主轴异响", "不知道", "不是", "更多", "第一个怎么修", "试过了 1", "修好了 1", "放弃记录"],
    ["pump leaking", "1", "fixed 1", "discard record", "pmup leakign", "the impeler is craked", "ram stuck"],
    ["P-03 pump leaking", "P-04 pump leaking", "the press is stuck", "泵漏油", "motor hot", "back to the pump"],
    ["how do I replace the seal", "how do I fix the coupling", "how do I fix the hose", "轴承怎么换"],
    ["what is code E305", "E305是什么故障", "E305 pump leaking", "what is code QZX-5"],
    ["WO-2", "工单WO-1", "QZXWO-30", *(f"CHAT-{number}" for number in range(1, 10))],
    ["record: replaced the seal on the pump", "1", "discard record", "记录：QZX-07更换轴承", "放弃记录"],
    ["review", "审核", "duplicates", "疑似重复", "approve CHAT-99", "undo CHAT-99", "撤销"],
    ["safety notes", "安全提示", "safety notes for P-03", "safety notes for the press", "remove safety note"],
    ["unanswered questions", "未回答的问题", "merges", "合并记录", "pump noisy", "split 1", "merge 1 and 2", "no"],
    ["warnings", "预警", *(f"show warning {number}" for number in range(1, 9)), "查看预警2", "ack", "no"],
    ["forecast", "forecast P-01", "forecast P-03", "P-04温度接下来会怎么走", "forecast QZX-07", "forecast the pump"],
    ["my subscriptions", "我的订阅", "subscribe", "no", "unsubscribe from the press", "unsubscribe from P-03"],
    ["history of P-01", "more", "and the cost?", "by cause", "那P-04呢", "the whole site", "export them"],
]
# Each starts a conversation, since a history question is otherwise read as a follow-up to the last.
HISTORY_QUESTIONS = [
    *(f"export faults by {english}" for english in GROUPINGS),
    *(f"按{chinese}统计故障次数" for chinese in GROUPINGS.values()),
    *(f"export faults on P-01 by {name}" for name in ("cause", "symptom", "part", "model")),
    *("most common repairs", "downtime by cause", "downtime by part this year vs last year", "availability by model"),
    *("top 5 causes", "最常见的故障原因", "faults by cause this year vs last year", "cost by cause"),
    *("how many faults", "how many work orders", "how many preventive jobs", "how many mechanical faults", "MTBF"),
    *("faults in workshop 9", f"faults in {HIDDEN}", "how many faults on QZX-07", "faults on machine 3"),
    *("export the work orders", "which faults keep coming back", "重复故障", "most expensive repairs"),
    *("export the history of P-01", "history of P-03", "P-04的维修记录", "MTBF of P-04"),
    *("how much did P-01 cost", "P-01花了多少钱", "work orders on P-01 that cost more than 500", "faults on the pumps"),
]
# These would change the site if the control sent them. For everyone else they name hidden things.
REFUSED_COMMANDS = [
    f"subscribe to {HIDDEN}",
    "mute P-03",
    "same job CHAT-7 QZXWO-22",
    "different jobs CHAT-8 QZXWO-53",
    "undo CHAT-1",
    "approve CHAT-3",
    "驳回 CHAT-3",
    "remove safety note 3",
    "remove safety note 5",
]


def read_file_text(content):
    """Return all XML of a spreadsheet."""
    with ZipFile(BytesIO(content)) as archive:
        return " ".join(archive.read(name).decode() for name in archive.namelist() if "theme" not in name)


def dump_reply(reply):
    """Return all of a reply. A chart is drawn from its attachment's data alone, so this holds all of its labels."""
    sheets = [read_file_text(content_of(each)) for each in reply.attachments if each["kind"] == "spreadsheet"]
    return json.dumps([asdict(reply), *sheets], ensure_ascii=False)


class Crawler:
    def __init__(self, desks):
        self.conversations = Conversations(desks)
        self.outputs = defaultdict(list)  # by audience: (request, response)
        self.intents, self.groupings, self.attachment_kinds, self.cause_keys = set(), set(), set(), set()

    def send_message(self, person, text, chat="", window=""):
        call = self.conversations.take(Message(person.id, chat or person.id, text, window=window))
        outcome = self.conversations.respond(call)
        intent, reply = self.conversations.conclude(call, outcome)
        self.outputs[chat if chat and not reply.private else person.id].append((text, dump_reply(reply)))
        self.cause_keys.update(card["key"] for card in reply.cards)
        if person in LIMITED:
            self.intents.add(intent)
            self.attachment_kinds.update(each["kind"] for each in reply.attachments)
            if intent == "history" and reply.facts:
                self.groupings.add(outcome.slots["history_last"]["query"]["by"])

    def find_markers(self, audience, marker):
        """Return (request, context) for each response that holds `marker`."""
        found = []
        for request, response in self.outputs[audience]:
            for name in TYPED_NAMES.findall(request):
                response = re.sub(name.replace("-", "-?"), "", response, flags=re.IGNORECASE)
            if match := marker.search(response):
                found.append((request, response[max(match.start() - 80, 0) : match.end() + 40]))
        return found


def list_requests(case_count, cause_keys, paths):
    """Return (method, URL, JSON body) for each route. `paths` are attachment links, whoever they were made for."""
    texts = ["pump noisy", "主轴异响", "export faults by cause", "export the history of P-01", "WO-2"]
    languages = ("en", "zh")
    return {
        "/api/message": [("POST", "/api/message", {"message": text}) for text in texts],
        "/webhooks/rest/webhook": [("POST", "/webhooks/rest/webhook", {"message": text}) for text in texts],
        "/api/cases/{number}": [
            ("GET", f"/api/cases/{number}?language={languages[number % 2]}", None)
            for number in range(1, case_count + 1)
        ],
        "/api/graph": [
            ("GET", f"/api/graph?cause={key}&language={language}", None) for key in cause_keys for language in languages
        ],
        "/api/attachments/{digest}/{name}": [("GET", path, None) for path in paths],
        "/api/readings": [("POST", "/api/readings", [])],
        "/webhook": [("POST", "/webhook", {"next_action": "action_case"})],
        **{path: [("GET", path, None)] for path in ("/api/site", "/api/pushes", "/health", "/metrics", "/")},
    }


async def crawl_routes(desks, crawler):
    app = build_app(desks, Welcome())
    routes = {route.resource.canonical for route in app.router.routes()}
    case_count, paths = len(list(desks.site.store.all_cases())), set()
    assert {route for route in routes if not route.startswith("/page/")} <= list_requests(0, (), ()).keys()
    async with Client(Server(app)) as client:
        for person in reversed(PEOPLE):  # the control first, so that the others try its links
            headers = {"Authorization": f"Bearer {desks.people.new_token(person.id)}"}
            for route in list_requests(0, (), ()):
                for method, url, body in list_requests(case_count, crawler.cause_keys, sorted(paths))[route]:
                    response = await client.request(method, url, json=body, headers=headers)
                    assert response.status < 429, (url, await response.text())
                    if "spreadsheet" in response.content_type:
                        text = read_file_text(await response.read())
                    elif response.content_type == "application/json":
                        text = json.dumps(await response.json(), ensure_ascii=False)
                    else:
                        text = await response.text()
                    paths.update(re.findall(r"/api/attachments/\w+/\w+\.xlsx", text))
                    crawler.outputs[person.id].append((f"{route} {url} {body}", text))


async def test_no_reply_file_or_route_shows_a_marker_to_those_who_may_not_see_it(desks, caplog):
    for person in (*PEOPLE, Person(DEMOTED.id, Role.ADMINISTRATOR)):
        desks.people.set(person)
    populate_site(desks, [person.id for person in PEOPLE])
    crawler = Crawler(desks)
    for text in (f"subscribe to {HIDDEN}", "subscribe to QZX-07", "pump noisy"):
        crawler.send_message(DEMOTED, text)
    assert crawler.find_markers(DEMOTED.id, TEXT_MARKER) and desks.post.pushed(DEMOTED.id)
    crawler.outputs.clear()
    desks.people.set(DEMOTED)

    # The first dialogue continues the conversation in which DEMOTED still had every right.
    dialogues = [*DIALOGUES, *([text] for text in HISTORY_QUESTIONS)]
    messages = [(text, str(number or "")) for number, dialogue in enumerate(dialogues) for text in dialogue]
    for person in PEOPLE:
        for text, window in messages + [(text, "") for text in REFUSED_COMMANDS if person.workshops]:
            crawler.send_message(person, text, window=window)
    hidden_supervisor = Person("web:hal", Role.SUPERVISOR, frozenset({HIDDEN}))
    desks.people.set(hidden_supervisor)
    crawler.send_message(LIMITED[-1], f"subscribe to {VISIBLE}", "web:group")
    for person in (hidden_supervisor, UNLIMITED, LIMITED[-1]):
        for text, window in messages:
            crawler.send_message(person, text, "web:group", window)
    await crawl_routes(desks, crawler)

    assert not [record for record in caplog.records if record.exc_info]  # a failed turn would show nothing
    assert crawler.intents == set(read_conversation().domain["intents"])
    assert (
        crawler.groupings >= {name for literal in get_args(Grouping) for name in get_args(literal)} - INDIRECT_GROUPINGS
    )
    assert crawler.attachment_kinds >= {"spreadsheet", "pareto", "line", "bars", "forecast"}
    marked_requests = " ".join(request for request, _ in crawler.find_markers(UNLIMITED.id, TEXT_MARKER))
    for request in (
        *(
            "pump noisy",
            "主轴异响",
            "what is code E305",
            "CHAT-1",
            "review",
            "duplicates",
            "safety notes",
            "unanswered questions",
        ),
        *("merges", "warnings", "forecast P-03", "export faults by part", "how many faults", "history of P-03"),
        *("/api/message", "/webhooks/rest/webhook", "/api/cases", "/api/graph", "/api/attachments", "/api/pushes"),
    ):
        assert request in marked_requests
    assert "duplicates" in dict(crawler.find_markers("web:supervisor", COST_MARKER))
    costs = " ".join(text for _, text in crawler.outputs["web:supervisor"])
    assert len({cost.replace(",", "") for cost in COST_MARKER.findall(costs)}) == 3

    limited = ["web:group", *(person.id for person in PEOPLE if person.workshops)]
    without_cost = ["web:group", *(person.id for person in PEOPLE if person.role < Role.SUPERVISOR)]
    leaks = [(audience, *each) for audience in limited for each in crawler.find_markers(audience, TEXT_MARKER)]
    leaks += [(audience, *each) for audience in without_cost for each in crawler.find_markers(audience, COST_MARKER)]
    assert not leaks, "\n".join(map(str, leaks))
