"""What is found in one case. The sentences are made up."""

from dataclasses import replace

import pytest

from graph.building.causes import CHECKED_ONLY
from graph.building.findings import Examiner, Findings
from graph.building.phrases import Meaning, unplaced
from graph.building.site_words import learn_vocabulary
from graph.case import Case, StoredCase
from nlu_models.analyser import Analyser
from nlu_models.vocabulary import SiteTerm

ANALYSER = Analyser()
EXAMINER = Examiner(ANALYSER, ANALYSER)


def found(case: Case) -> Findings:
    return EXAMINER.findings(StoredCase(1, 1, 1, case))


def cause_of(case: Case) -> Meaning:
    cause = found(case).cause
    assert cause
    return cause.meaning


def quotes(case: Case) -> tuple[str | None, str | None]:
    findings = found(case)
    return findings.cause.text if findings.cause else None, findings.repair.text if findings.repair else None


@pytest.mark.parametrize(
    ("narrative", "head"),
    [
        ("Mixer stalls. Reset the overload relay. Replaced the gearbox. Tested ok.", "gearbox"),
        ("Press drifts. Replaced the filter, no help. Replaced the check valve.", "valve"),
        ("Dryer noisy. Found the fan cracked. Replaced the belt. Replaced the fan.", "fan"),
        ("Hoist stalls. Removed the guard. Replaced the coupling. Reinstalled the guard.", "coupling"),
        ("Door dead. Found the limit switch broken. Replaced same.", "switch"),
        ("Door dead. Found the limit switch broken. Replaced the part.", "switch"),
        ("Chute sensor cracked. Zorbed the sensor per SOP 12.", "sensor"),
        ("Lift slow. Replaced the cam operated bypass valve.", "valve"),
        ("Oil leak from the engine. Tightened the sump bolts. Washed the engine.", "bolt"),
        ("Left engine, rear bracket cracked. Welded crack.", "bracket"),
        ("Lamp out.<br>Replaced&nbsp;the <b>lamp</b>&nbsp;persop 4-1", "light"),
    ],
)
def test_the_cause_is_about_the_part_that_was_mended(narrative: str, head: str) -> None:
    assert cause_of(Case(narrative=narrative)).head == head


@pytest.mark.parametrize(
    ("narrative", "cause", "repair"),
    [
        (
            "初步怀疑电机损坏，更换电机后故障依旧。经检查发现接触器触点烧蚀，更换接触器后，设备恢复正常。",
            "接触器触点烧蚀",
            "更换接触器",
        ),
        ("测量电源正常，最终确认系统主板的电容已经击穿，更 换后，故障排 除。", "系统主板的电容已经击穿", "更换"),
        ("查阅维修资料，检查发现联轴器的螺 钉松动。拧紧螺钉，故障排除。", "联轴器的螺钉松动", "拧紧螺钉"),
        ("逐级测量，发现R12开路，更换备件后恢复正常。", "R12开路", "更换备件"),
        ("检查发现排线脱落，重新插接后故障排除。", "排线脱落", "重新插接"),
        ("检查参数设定，均正确。进一步检查发现，油管已经破裂。", "油管已经破裂", None),
        ("估计是滤芯堵塞，进一步检查，确认无误，清洗后恢复正常。", "滤芯堵塞", "清洗"),
    ],
)
def test_prose_gives_a_short_cause_and_repair(narrative: str, cause: str, repair: str | None) -> None:
    assert quotes(Case(symptom="设备不能启动", narrative=narrative)) == (cause, repair)


def test_which_machine_it_is_and_when_are_not_symptoms() -> None:
    case = Case(symptom="某配套国产系统的立式铣床，在加工过程中，主轴异响。", repair="更换轴承")
    assert [symptom.name for symptom in found(case).symptoms] == ["主轴异响"]


@pytest.mark.parametrize(
    ("line", "symptom", "cause", "repair"),
    [
        ("Replace split tilt cyl. hose", {"crack"}, "split tilt cyl. hose", "Replace split tilt cyl. hose"),
        ("Fix water leak on wash pump", {"water", "leak"}, "water leak on wash pump", "Fix water leak on wash pump"),
        ("reseal steering ram", {"leak"}, "", "reseal steering ram"),
        ("forklift won't lift - burst hose", {"no lift"}, "burst hose", None),
    ],
)
def test_one_line_gives_both_the_fault_and_the_work(
    line: str, symptom: set[str], cause: str, repair: str | None
) -> None:
    case = Case(symptom=line)
    assert [phrase.meaning.action for phrase in found(case).symptoms] == [symptom]
    assert quotes(case) == (cause, repair)


def test_an_order_that_implies_no_fault_has_no_symptom() -> None:
    assert found(Case(symptom="Replace wiper blades")).symptoms == ()


def test_a_fault_read_out_of_the_work_is_no_symptom_of_its_own() -> None:
    assert not found(Case(symptom="Replace split hose")).has_symptom
    assert found(Case(symptom="Hose split, replaced it")).has_symptom


@pytest.mark.parametrize("action", ["ran the machine", "Performed vibration check", "Started unit, pump still noisy"])
def test_only_trying_the_machine_is_no_cause_of_its_own(action: str) -> None:
    assert cause_of(Case(symptom="pump noisy", repair=action)) == CHECKED_ONLY


def test_a_finding_and_the_repair_that_implies_it_are_one_cause() -> None:
    stated = Case(symptom="rattle", repair="Found guard bolt loose")
    assert cause_of(stated) == cause_of(Case(symptom="rattle", repair="Tightened guard bolt"))


def test_vague_parts_do_not_pool_unrelated_cases() -> None:
    brakes, steering = (Case(symptom=f"{what} system faulty", repair="replaced unit") for what in ("brake", "steering"))
    assert cause_of(brakes).sort != cause_of(steering).sort


@pytest.mark.parametrize(
    ("cell", "head", "text"),
    [
        ("滤网被棉絮堵住", "strainer", "滤网被棉絮堵住"),
        ("编码器进冷却液损坏", "encoder", "编码器进冷却液损坏"),
        ("检查油位正常，发现链条断裂", "chain", "链条断裂"),
        ("料斗无异物，减速机损坏", "gearbox", "减速机损坏"),
        ("Inlet valve fully open. Worn impeller", "impeller", "Worn impeller"),
        ("液压系统-蓄能器故障", "accumulator", "液压系统-蓄能器故障"),
        ("电气系统-远程抄录故障", "抄录", "电气系统-远程抄录故障"),
    ],
)
def test_the_subject_of_a_cause_cell(cell: str, head: str, text: str) -> None:
    case = Case(symptom="停机", cause=cell)
    assert (cause_of(case).head, quotes(case)[0]) == (head, text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("REPLACED #1 & 3 INJECTORS", "REPLACED INJECTORS"),
        ("replaced left and right wipers", "replaced wipers"),
        ("bolt loose on the left", "bolt loose"),
        ("X轴丝杠磨损", "丝杠磨损"),
    ],
)
def test_positions_leave_no_debris(text: str, expected: str) -> None:
    assert unplaced(ANALYSER.annotate(text)) == expected


def test_parts_are_learned_from_spares_and_habit() -> None:
    cases = [Case(repair="replaced the doffer")] * 3 + [Case(repair="replaced the flurb", spares="2 x licker 40mm")]
    assert learn_vocabulary(cases, ()).parts == {"doffer", "licker"}


def test_acronyms_are_learned_where_the_log_spells_them_out() -> None:
    both_ways = [Case(repair="replaced tension control valve")] * 3 + [Case(repair="replaced the TCV")]
    cases = [*both_ways, Case(narrative="Yarn feed motor (YFM) stalls")]
    site = Analyser(learn_vocabulary(cases, ()))
    assert [span.concepts[-1] for span in site.annotate("yfm and tcv").spans] == ["motor", "control valve"]


def test_initials_that_make_a_word_are_not_guessed_and_the_site_has_the_last_word() -> None:
    cases = [Case(repair="replaced belt alignment roller")] * 3 + [Case(repair="replaced the bar")]
    own = (SiteTerm("abbreviation", "yarn flow meter", ("yfm",)),)
    cases.append(replace(cases[0], repair="Yarn feed motor (YFM) rewound"))
    assert learn_vocabulary(cases, own).terms == own


@pytest.mark.parametrize("lead_in", ["经查", "检测为", "查明"])
def test_the_words_around_a_finding_are_no_part_of_it(lead_in: str) -> None:
    case = Case(narrative=f"打印机卡纸，{lead_in}搓纸轮磨损，更换搓纸轮后正常。")
    assert quotes(case) == ("搓纸轮磨损", "更换搓纸轮")
