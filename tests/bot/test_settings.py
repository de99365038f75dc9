import traceback
from pathlib import Path

import pytest

from bot.opening import open_site
from bot.settings import Settings
from nlu_models.errors import UserError


@pytest.fixture(autouse=True)
def _home(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("FAULTBOT_HOME", str(tmp_path))


def test_variables_win_over_the_file_key_by_key(tmp_path, monkeypatch):
    text = 'timezone = "Asia/Shanghai"\n[neo4j]\nuser = "ann"\ndatabase = "plant"\n'
    (tmp_path / "faultbot.toml").write_text(text, "utf-8-sig")
    monkeypatch.setenv("FAULTBOT_NEO4J__USER", "bo")
    settings = Settings()
    assert (settings.home, settings.zone.key) == (tmp_path, "Asia/Shanghai")
    assert (settings.neo4j.user, settings.neo4j.database) == ("bo", "plant")


def test_secrets_of_digits_are_text_and_never_show(monkeypatch):
    monkeypatch.setenv("FAULTBOT_TOKEN", "0987654")
    monkeypatch.setenv("FAULTBOT_NEO4J__PASSWORD", "12345678")
    settings = Settings()
    assert (settings.secret_token, settings.neo4j.password.get_secret_value()) == ("0987654", "12345678")
    assert "0987654" not in repr(settings)
    assert "12345678" not in repr(settings)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('tokn = "hunter2"', "tokn: no such setting; did you mean token?"),
        ('[neo4j]\npasword = "hunter2"', "did you mean neo4j.password?"),
        ('token = "hunter2 two"', "token: it travels in an HTTP header"),
        ('token = ["hunter2"]', "token: Input should be a valid string"),
        ("token = hunter2", "line 1"),
        ('timezone = "Mars/Olympus"', "'Mars/Olympus' is not a time zone"),
        ('language = "fr"', "language: Input should be 'en' or 'zh'"),
        ('home = "elsewhere"', "set FAULTBOT_HOME instead"),
    ],
)
def test_a_bad_setting_is_named_without_its_secret(tmp_path, monkeypatch, text, message):
    monkeypatch.delenv("FAULTBOT_LANGUAGE")
    (tmp_path / "faultbot.toml").write_text(text)
    with pytest.raises(UserError) as refusal:
        Settings()
    assert message in str(refusal.value)
    assert "hunter2" not in "".join(traceback.format_exception(refusal.value))


def test_a_mistyped_variable_is_pointed_out(monkeypatch, caplog):
    monkeypatch.setenv("FAULTBOT_NEO4J_PASSWORD", "hunter2")
    Settings()
    assert "Did you mean FAULTBOT_NEO4J__PASSWORD?" in caplog.text
    assert "hunter2" not in caplog.text


def test_an_empty_token_is_no_token(tmp_path):
    (tmp_path / "faultbot.toml").write_text('token = ""')
    assert Settings().secret_token is None


def test_a_data_folder_that_is_a_file_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="Set FAULTBOT_HOME"), open_site(Settings(home=tmp_path / "file")):
        pass


def test_a_key_of_a_mapping_is_a_setting(monkeypatch, caplog):
    monkeypatch.setenv("FAULTBOT_WECOM_WEBHOOK__GROUPS__NIGHT", "a-key")
    monkeypatch.setenv("FAULTBOT_WARNINGS__LIMITS__PUMP__HEAT__HIGH", "80")
    settings = Settings()
    assert settings.wecom_webhook.groups["night"].get_secret_value() == "a-key"
    assert settings.warnings.limits["pump"]["heat"].high == 80
    assert not caplog.text
    monkeypatch.setenv("FAULTBOT_WECOM_WEBHOOK_GROUPS__DAY", "a-key")
    Settings()
    assert "FAULTBOT_WECOM_WEBHOOK_GROUPS__DAY is not a setting" in caplog.text
