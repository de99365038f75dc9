"""Other headers, names and wordings than those of the other tests. The figures can be counted by eye."""

from collections.abc import Iterator
from datetime import datetime

import pytest

from bot.dialogue import Dialogue, Outcome
from bot.opening import open_site
from bot.people import LOCAL
from bot.settings import Settings
from tests.bot.plant import desks_of, import_into, write_table

LOGS = {
    "food": """
Job Ref,Date Raised,Line,Machine No,Machine,Job Class,Fault Reported,Root Cause Found,Parts Fitted,Mins Lost,Job Value
J1,2025-03-05 08:00,Line 1,LAB103,Labeller 1,Breakdown,Belt slipping,Belt stretched,Belt,60,100
J2,2026-03-05 08:00,Line 1,LAB103,Labeller 1,Breakdown,Oil leak,Seal worn,Seal,120,200
J3,2026-03-20 08:00,Line 2,LAB203,Labeller 2,Planned,Weekly service,,,30,400
J4,2026-09-10 08:00,Line 2,LAB203,Labeller 2,Breakdown,Oil leak,Seal worn,Seal,30,800
J5,2026-10-13 08:00,Packing,SHW302,Shrink Wrapper,Breakdown,Oil leak,Seal worn,Seal,240,6000""",
    "注塑": """
单据号,故障发生日期,所在工段,机台编码,机台名称,维护性质,异常描述,原因判定,停机(分钟),费用合计
W1,2025-03-05 08:00,一车间,ZS-A01,1#注塑机,CM,运行异响,轴承磨损,60,100
W2,2026-03-05 08:00,一车间,ZS-A01,1#注塑机,CM,油缸漏油,密封圈老化,120,200
W3,2026-04-20 08:00,二车间,ZS-A02,2#注塑机,点检,例行检查,,30,400
W4,2026-09-10 08:00,二车间,ZS-A02,2#注塑机,计划保养,例行保养,,30,800
W5,2026-10-20 08:00,涂装工段,PT-D01,喷涂线烘干炉,CM,油缸漏油,密封圈老化,240,6000""",
    "no assets": """
Date,Problem,Cause,Fix
2026-03-05,Oil leak,Seal worn,Replaced seal
2026-04-05,Oil leak,Seal worn,Replaced seal
2026-05-05,Belt slipping,Belt stretched,Replaced belt""",
}
QUESTIONS = {
    "food": {
        "faults from 2026-03-01 to 2026-03-15": 1,
        "work orders costing more than $5,000": 1,
        "what percentage of work orders were preventive": 20,
        "What's the typical time to fix a leak?": 2.1667,
        "hours of lost production on line 1 in H1 2025": 1,
        "no. of WOs last wk": 1,
        "minutes lost on the wrapper in the week just gone": 240,
        "how many faults since the beginning of last year": 4,
        "faults from the start of 2025 to the end of March 2026": 2,
        "how many faults on lines 1 and 2": 3,
        "downtime this year, all lines": 6.5,
        "how long does a breakdown on labeller 1 last on average": 1.5,
        "what has maintenance on labeller 2 come to": 1200,
        "I'm drafting the budget, how expensive was line 1": 300,
        "how many faults plagued the two labellers": 3,
        "how long does it take to repair a breakdown on labeller 1": 1.5,
        "worst line for downtime": "Packing",
        "biggest contributor to downtime by machine": "SHW302",
        "where did most of the breakdowns happen": "Line 1",
        "I'm drafting the budget for night shift, how many faults": None,
        "how many times did the wrapper turn": None,
        "how long did it take to respond to faults": None,
    },
    "注塑": {
        "这两天有故障吗": 1,
        "zsa01 去年停了多久": 1,
        "烘干炉今年的维修资金": 6000,
        "两台注塑机一共多少工单": 4,
        "一二车间一共多少工单": 4,
        "今年截止到9月底多少张工单": 3,
        "今年到昨天为止几次故障": 2,
        "从去年年初到今年6月底的费用": 700,
        "从今年元旦到现在坏了几次": 2,
        "去年从2月起多少工单": 1,
        "哪个厂区花费最大": "涂装工段",
        "三四月份多少工单": 2,
        "三月上旬故障几次": 1,
        "3.1到3.15故障几次": 1,
        "不含点检和保养一共多少单": 3,
        "除了一车间其他车间一共坏了几次": 1,
        "单次费用超过500的有几单": 2,
        "造成停机最多的原因是哪个": "密封圈老化",
    },
    "no assets": {"faults in April": 1, "most common cause": "Seal worn", "which parts fail most": "Seal"},
}


@pytest.fixture(scope="module", params=LOGS)
def answers(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator[tuple[dict, dict]]:
    folder, wanted = tmp_path_factory.mktemp("plant"), QUESTIONS[request.param]
    rows = [line.split(",") for line in LOGS[request.param].strip().splitlines()]
    with open_site(Settings(home=folder / "home")) as site:
        import_into(site, [write_table(folder / "log.csv", rows)])
        dialogue, now = Dialogue(desks_of(site)), datetime(2026, 10, 21, 14)
        yield {text: figure_or_first(dialogue.respond(text, {}, LOCAL, now)) for text in wanted}, wanted


def figure_or_first(outcome: Outcome) -> object:
    facts = outcome.reply.facts
    if outcome.intent != "history":
        return outcome.intent
    return facts["value"] if "value" in facts else facts["table"]["rows"][0][0] if "table" in facts else None


def test_questions_get_their_figures(answers):
    found, wanted = answers
    assert found == wanted
