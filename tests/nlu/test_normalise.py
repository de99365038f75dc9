import pytest

from nlu_models.normalise import fold, language


def test_fold() -> None:
    assert fold("ＰＬＣ軸承洩漏，Won’t 為什麼 怎么") == "plc轴承泄漏,won't 为什么 怎么"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("主轴异响", "zh"),
        ("servo driver报警", "zh"),
        ("pump leaking", "en"),
        ("hi", "en"),
        ("alarm 401", "en"),
        ("how often did 空压机 fail", "en"),
        ("E305", None),
        ("VM-03 E305", None),
        ("VMC850", None),
        ("2", None),
        ("", None),
    ],
)
def test_language(text: str, expected: str | None) -> None:
    assert language(text) == expected
