import os
import subprocess
import sys
from pathlib import Path

import pytest

from nlu_models.analyser import Analyser
from nlu_models.errors import UserError
from nlu_models.vocabulary import Vocabulary, read_site_terms

SITE_FILE = """
[parts]
"doffer" = ["道夫", "take-off roll"]
"bearing" = ["培林仔"]
"crack unit" = []

[failures]
"loose" = ["wonky"]
"lapping" = "绕花"

[repairs]
"reclothe" = ["包针布"]

[abbreviations]
"dfr" = "doffer"
"a/c" = "aircraft"
"""


@pytest.fixture
def site(tmp_path: Path) -> Analyser:
    path = tmp_path / "vocabulary.toml"
    path.write_text(SITE_FILE, "utf-8-sig")
    return Analyser(Vocabulary(terms=read_site_terms(path)))


@pytest.mark.parametrize(
    ("text", "part", "failure"),
    [
        ("道夫绕花", "doffer", "lapping"),
        ("DFR lapping", "doffer", "lapping"),
        ("take off rolls wonky", "doffer", "loose"),
        ("培林仔松了", "bearing", "loose"),
        ("A/C loose", "aircraft", "loose"),
        ("crack unit loose", "crack unit", "loose"),
    ],
)
def test_site_terms_win(site: Analyser, text: str, part: str, failure: str) -> None:
    [fault] = site.annotate(text).faults
    assert fault.part and (fault.part.concepts, fault.failure.concepts) == ((part,), (failure,))


def test_a_site_verb_is_inflected(site: Analyser) -> None:
    assert [job.verb.concepts for job in site.annotate("reclothed the doffer").jobs] == [("reclothe",)]


def test_parts_from_the_log_are_found_anywhere(analyser: Analyser) -> None:
    site = Analyser(Vocabulary(parts=frozenset({"Flurb Wangle", "", "-"})))
    assert [span.text for span in site.annotate("where are the flurb wangles").spans] == ["flurb wangles"]
    assert analyser.annotate("where are the flurb wangles").spans == ()


def test_a_missing_file_has_no_terms(tmp_path: Path) -> None:
    assert read_site_terms(tmp_path / "vocabulary.toml") == ()


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("[parts]\n道夫 = []".encode(), "line 2"),
        (b'[part]\n"a" = []', '"part" is not a section'),
        (b'doffer = ["x"]', '"doffer" is not a section'),
        (b"[parts]\ndoffer = 3", r'"doffer" in \[parts\]'),
        (b'[parts]\ndoffer = [" "]', "empty name"),
        (b'[abbreviations]\ndfr = ["a", "b"]', "exactly one"),
        (b'[parts]\na = ["x"]\nb = ["X"]', 'both "a" and "b"'),
        ('[parts]\n"道夫" = []'.encode("gbk"), "UTF-8"),
    ],
)
def test_a_mistake_is_named(tmp_path: Path, content: bytes, named: str) -> None:
    path = tmp_path / "vocabulary.toml"
    path.write_bytes(content)
    with pytest.raises(UserError, match=named):
        read_site_terms(path)


def test_processes_agree() -> None:
    script = (
        "from nlu_models.analyser import *;"
        "a = Analyser(Vocabulary(models=frozenset(['X-1', 'x1', 'X 1']), codes=frozenset(['E1', 'E2'])));"
        "print(a.clauses('x1 E1 pump and hose leaking, replaced seal'))"
    )
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in ("1", "2", "3")
    }
    assert len(outputs) == 1
