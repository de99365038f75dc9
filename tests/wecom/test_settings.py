import subprocess
import sys

import pytest

from bot.channels.wecom import wecom_services
from bot.settings import Settings
from nlu_models.errors import UserError


def test_nothing_is_on_or_imported_by_default():
    assert wecom_services(Settings()) == []
    code = "import sys, bot.channels.wecom; sys.exit('defusedxml' in sys.modules or 'cryptography' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


async def test_variables_turn_on_each_route(api, wecom, monkeypatch):
    for name, value in (api.environment() | wecom.environment()).items():
        monkeypatch.setenv(name, value)
    settings = Settings()
    found = [(service.name, service.is_exclusive) for service in wecom_services(settings)]
    assert found == [("wecom-robot", True), ("wecom-app", False), ("wecom-webhook", False)]
    assert "-secret-" not in repr(settings) and "key-of" not in repr(settings)


def test_pasted_values_are_tidied(tmp_path, monkeypatch):
    (tmp_path / "faultbot.toml").write_text(
        '[wecom_robot]\nbot_id = " aib1 "\nsecret = "s3 "\n'
        '[wecom_webhook.groups]\n"一车间" = "https://wecom.example/cgi-bin/webhook/send?key=ab-12 "',
        "utf-8",
    )
    monkeypatch.setenv("FAULTBOT_WECOM_WEBHOOK__GROUPS__LINE2", "cd-34")
    settings = Settings()
    assert (settings.wecom_robot.bot_id, settings.wecom_robot.secret.get_secret_value()) == ("aib1", "s3")
    keys = {name: key.get_secret_value() for name, key in settings.wecom_webhook.groups.items()}
    assert keys == {"一车间": "ab-12", "line2": "cd-34"}


@pytest.mark.parametrize(
    ("values", "advice"),
    [
        ({"wecom_robot": {"secret": "hush"}}, "wecom_robot: also set bot_id"),
        ({"wecom_robot": {"url": "https://hush.example"}}, "wss://"),
        ({"wecom_app": {"corp_id": "ww1", "secret": "hush"}}, "also set agent_id, token, aes_key"),
        ({"wecom_app": {"aes_key": "hush"}}, "43 letters and digits; this is 4 long"),
        ({"wecom_app": {"agent_id": "hush"}}, "wecom_app.agent_id"),
        ({"wecom_webhook": {"groups": {"line1": "https://hush.example/send"}}}, "give line1 the group's webhook"),
        ({"wecom_webhook": {"groups": {"https://x.example?key=hush": "line1"}}}, "name each group"),
    ],
)
def test_mistakes_are_explained_without_their_values(values, advice):
    with pytest.raises(UserError, match=advice) as failure:
        Settings(**values)
    assert "hush" not in str(failure.value)
