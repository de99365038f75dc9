import pytest
from typer.testing import CliRunner

from actions.asker import Role
from bot.cli import app
from bot.people import People, Person, full_id
from nlu_models.errors import UserError
from tests.bot.plant import import_into
from tests.bot.two_shops import write_two_shops


@pytest.fixture
def run(empty_site, tmp_path):
    import_into(empty_site, write_two_shops(tmp_path))

    def printed(*arguments: str) -> str:
        env = {"FAULTBOT_HOME": str(empty_site.home)}
        return CliRunner().invoke(app, ["people", *arguments], env=env, catch_exceptions=False).stdout

    return printed


def test_a_role_is_given_changed_and_taken_away(run, empty_site):
    assert run("list").startswith("Nobody has a role yet")
    assert run("add", "ann", "--workshop", " ｐaint", "--name", "安") == (
        "web:ann (安): technician, Paint\nWorkshop limits are set, so people with no role get no answers.\n"
    )
    assert run("add", "ann", "--role", "Supervisor") == "web:ann (安): supervisor, Paint\n"
    token = run("token", "ann").strip()
    assert People(empty_site.store.ledger).holder_of(token) == "web:ann"
    assert run("list").startswith("web:ann (安): supervisor, Paint, has a token\n")
    assert "all workshops\nColleagues with no role can ask" in run("add", "ann", "--all-workshops")
    run("remove", "web:ann")
    assert People(empty_site.store.ledger).holder_of(token) is None


def test_mistakes_are_explained_and_change_nothing(run):
    for arguments, problem in [
        (["add", "ann", "--workshop", "Pant"], "no workshop 'Pant'. It has: Paint, Press"),
        (["add", "ann", "--workshop", "Paint", "--all-workshops"], "not both"),
        (["add", "U012AB3CD"], "Write slack:U012AB3CD"),
        (["add", "wecom:li"], "Ids start with slack:, wecom-robot:"),
        (["add", " "], "is not an id"),
        (["add", "owner"], "built in"),
        (["token", "ann"], "web:ann has no role"),
        (["remove", "ann"], "web:ann has no role"),
    ]:
        with pytest.raises(UserError, match=problem):
            run(*arguments)
    assert run("list").startswith("Nobody")


def test_an_id_may_be_typed_sloppily():
    assert [full_id(typed) for typed in ("Slack： u012ab3cd ", "wecom-app:LiMing")] == [
        "slack:U012AB3CD",
        "wecom-app:LiMing",
    ]


def test_strangers_are_shut_out_while_anybody_has_a_limit(store, monkeypatch):
    people, roles = People(store.ledger), []
    for change in (
        lambda: people.set(Person("web:sue", Role.SUPERVISOR)),
        lambda: people.set(Person("web:ann", Role.TECHNICIAN, frozenset({"Paint"}))),
        lambda: people.remove("web:sue"),
        lambda: people.remove("web:ann"),
    ):
        change()
        with monkeypatch.context() as patch:
            patch.delattr(People, "all")  # a stranger must not cost a look at everybody
            roles.append(people.person("slack:UNEW").role)
    assert roles == [Role.COLLEAGUE, Role.OUTSIDER, Role.OUTSIDER, Role.COLLEAGUE]


def test_a_colleague_who_is_listed_for_a_token_is_shut_out_like_any_other(store):
    people = People(store.ledger)
    people.set(Person("web:col", Role.COLLEAGUE))
    people.set(Person("web:lim", Role.COLLEAGUE, frozenset({"Paint"})))
    assert [people.person(id).role for id in ("web:col", "web:lim")] == [Role.OUTSIDER, Role.COLLEAGUE]
