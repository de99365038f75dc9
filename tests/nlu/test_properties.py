from hypothesis import given, settings
from hypothesis import strategies as st

from nlu_models.analyser import Analyser
from nlu_models.annotation import Annotation, Label, Role, Span
from nlu_models.normalise import fold
from nlu_models.recombine import recombine
from nlu_models.vocabulary import Vocabulary

SITE = Analyser(Vocabulary(frozenset({"flurb"}), {"A": "A", "VM-03": "VM-03", "2号泵": "P2"}, codes=frozenset({"401"})))
PHRASES = (
    "pump,leak,oil,not,no,won't,start,and,or,the,in,on,high,left,#2,replace,R&R,check,due to,iaw,found,alarm,401,vm03,"
    "A,'s,flurb,assy,"
    "泵,軸承,漏油,不,没,不了,不出,启动,的,和,后,前,高,更换,检查,导致,处理：,2号,O型圈,叉车,器,、,，,。,.,-, ,\n"
)
TEXTS = st.one_of(
    st.text(st.characters(), max_size=40),
    st.builds(str.join, st.sampled_from(["", " "]), st.lists(st.sampled_from(PHRASES.split(",")), max_size=14)),
)
SEEDED = settings(derandomize=True, deadline=None, max_examples=300, database=None)


def assert_quotes_its_text(annotation: Annotation) -> None:
    for span in annotation.spans:
        assert 0 <= span.start < span.end and span.text == annotation.text[span.start : span.end]
        assert span.concepts and all(span.concepts)
    for fault in annotation.faults:
        assert fault.failure in annotation.spans and fault.part in (None, *annotation.spans)


@SEEDED
@given(TEXTS)
def test_spans_quote_any_text(text: str) -> None:
    assert len(fold(text)) == len(text)
    assert_quotes_its_text(SITE.annotate(text))


@SEEDED
@given(TEXTS, st.sampled_from([None, "symptom", "cause", "repair"]))
def test_clauses_are_pieces_in_order(text: str, column: Role | None) -> None:
    position = 0
    for clause in SITE.clauses(text, column):
        assert clause.start >= position and text.startswith(clause.annotation.text, clause.start)
        assert_quotes_its_text(clause.annotation)
        position = clause.start + len(clause.annotation.text)


def some_of(*words: str) -> st.SearchStrategy[list[str]]:
    return st.lists(st.sampled_from(words), min_size=1, max_size=4, unique=True)


def pairs(annotation: Annotation) -> set[tuple[str | None, str]]:
    return {(fault.part and fault.part.text, fault.failure.text) for fault in annotation.faults}


@SEEDED
@given(some_of("齿轮", "链条", "油封", "支架"), some_of("磨损", "锈蚀", "变形", "开裂"), st.sampled_from("、和及，"))
def test_m_by_n_in_chinese(parts: list[str], failures: list[str], joint: str) -> None:
    expected = {(part, failure) for part in parts for failure in failures}
    assert pairs(SITE.annotate(joint.join(parts) + "、".join(failures))) == expected
    assert pairs(SITE.annotate("、".join(failures) + "的是" + joint.join(parts))) == expected


@SEEDED
@given(some_of("gear", "chain", "hose", "bracket"), some_of("worn", "rusty", "bent", "cracked"))
def test_m_by_n_in_english(parts: list[str], failures: list[str]) -> None:
    expected = {(part, failure) for part in parts for failure in failures}
    assert pairs(SITE.annotate(f"{', '.join(parts)} are {' and '.join(failures)}")) == expected
    assert pairs(SITE.annotate(f"{', '.join(failures)} {' and '.join(parts)}")) == expected


def test_the_recombiner_takes_any_taggers_spans() -> None:
    text = "the zib and zob are glorped but not snarfed"
    labels: dict[str, Label] = {"snarfed": "failure", "zob": "part", "zib": "part", "glorped": "failure"}
    spans = [Span(text.index(w), text.index(w) + len(w), label, w, (w,)) for w, label in labels.items()]
    faults = recombine(text, spans).faults
    assert [(fault.part and fault.part.text, fault.failure.text, fault.negated) for fault in faults] == [
        ("zib", "glorped", False),
        ("zob", "glorped", False),
        ("zib", "snarfed", True),
        ("zob", "snarfed", True),
    ]


def test_endless_lists_give_a_bounded_number_of_faults() -> None:
    assert len(SITE.annotate("泵、" * 2000 + "泵" + "漏油、" * 2000).faults) < 30_000
