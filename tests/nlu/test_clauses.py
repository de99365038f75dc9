import pytest

from nlu_models.analyser import Analyser
from nlu_models.annotation import Role

NARRATIVES: list[tuple[str, Role | None, str]] = [
    ("Replace hydraulic hose", None, "repair Replace hydraulic hose"),
    ("pump leaking, replaced seal", None, "symptom pump leaking | repair replaced seal"),
    (
        "guard broken replaced guard ops check good",
        None,
        "symptom guard broken | repair replaced guard | outcome ops check good",
    ),
    (
        "Nr. 2 pump lost 1.5 bar.Line stopped.Found the seal torn.Replaced seal iaw amm 25-66-01.Tested ok.",
        None,
        "symptom Nr. 2 pump lost 1.5 bar | consequence Line stopped | cause seal torn"
        " | repair Replaced seal | outcome Tested ok",
    ),
    ("motor tripped due to a seized bearing", None, "symptom motor tripped | cause seized bearing"),
    ("train delayed due to a door fault", None, "consequence train delayed | symptom a door fault"),
    (
        "Fan noisy. Suspect a bad bearing. Found the guard loose. Tightened gua",
        None,
        "symptom Fan noisy | check Suspect a bad bearing | cause guard loose | repair Tightened gua",
    ),
    ("Fan noisy. Suspect a bad bearing.", None, "symptom Fan noisy | cause Suspect a bad bearing"),
    (
        "Horn dead. Checked wiring, no fault found.",
        None,
        "symptom Horn dead | check Checked wiring | cause no fault found",
    ),
    ("replaced the valve, the filter, and the hose", "repair", "repair replaced the valve, the filter, and the hose"),
    ("the fan is bent, loose and noisy", None, "symptom the fan is bent, loose and noisy"),
    ("noisy since replacing the belt", "symptom", "symptom noisy since replacing the belt"),
    (
        "Problem: no display. Cause: dust. Action: blew it through",
        None,
        "symptom no display | cause dust | repair blew it through",
    ),
    (
        "故障现象：主轴异响。原因分析：轴承磨损。处理：更换轴承，试机正常。",
        None,
        "symptom 主轴异响 | cause 轴承磨损 | repair 更换轴承 | outcome 试机正常",
    ),
    ("滤芯堵塞导致油泵过热，停产两小时", None, "cause 滤芯堵塞 | symptom 油泵过热 | consequence 停产两小时"),
    (
        "开机后屏幕不亮。测量电源正常，怀疑主板损坏。检查发现排线脱落，重新连接后机床恢复正常。",
        None,
        "symptom 开机后屏幕不亮 | check 测量电源正常 | check 怀疑主板损坏 | cause 排线脱落"
        " | repair 重新连接 | outcome 机床恢复正常",
    ),
    ("故障是由继电器不良引起的，更 换后，故障排除", "cause", "cause 继电器不良 | repair 更 换 | outcome 故障排除"),
    ("更换皮带后电机异响", None, "symptom 更换皮带后电机异响"),
    ("开关进了切削液", "cause", "cause 开关进了切削液"),
    ("1、清洗滤网；2、紧固接头", "repair", "repair 清洗滤网 | repair 紧固接头"),
    (" 。", None, ""),
]


@pytest.mark.parametrize(("text", "column", "expected"), NARRATIVES, ids=range(len(NARRATIVES)))
def test_clauses(analyser: Analyser, text: str, column: Role | None, expected: str) -> None:
    assert (
        " | ".join(f"{clause.role} {clause.annotation.text}" for clause in analyser.clauses(text, column)) == expected
    )
