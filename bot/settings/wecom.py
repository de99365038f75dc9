"""WeCom's three routes."""

import re
from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, ConfigDict, SecretStr, field_validator, model_validator

from bot.settings.fields import HttpAddress, Section

API_URL = "https://qyapi.weixin.qq.com"


def _trimmed(secret: SecretStr) -> SecretStr:
    return SecretStr(secret.get_secret_value().strip())


Secret = Annotated[SecretStr, AfterValidator(_trimmed)]


class _Route(Section):
    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True)
    needed: ClassVar[tuple[str, ...]]

    @property
    def is_set(self) -> bool:
        return any(getattr(self, name) for name in self.needed)

    @model_validator(mode="after")
    def _check_whole(self) -> Self:
        missing = [name for name in self.needed if not getattr(self, name)]
        if missing and self.is_set:
            raise ValueError(f"also set {', '.join(missing)}, or remove the section; docs/wecom.md says where each is")
        return self


class WecomRobotSettings(_Route):
    needed = ("bot_id", "secret")

    bot_id: str = ""
    secret: Secret = SecretStr("")
    name: str = ""  # as shown in chats; needed if it has a space in it
    corp_id: str = ""
    groups: frozenset[str] | None = None  # the only group chats to answer in
    url: str = "wss://openws.work.weixin.qq.com"

    @field_validator("url")
    @classmethod
    def _check_url(cls, url: str) -> str:
        if not re.fullmatch(r"wss?://[^@\s/][^@\s]*", url):
            raise ValueError("give an address such as wss://openws.work.weixin.qq.com, with no user or password in it")
        return url


class WecomAppSettings(_Route):
    needed = ("corp_id", "agent_id", "secret", "token", "aes_key")

    corp_id: str = ""
    agent_id: int = 0
    secret: Secret = SecretStr("")
    token: Secret = SecretStr("")
    aes_key: Secret = SecretStr("")
    api_url: HttpAddress = None

    @field_validator("aes_key")
    @classmethod
    def _check_aes_key(cls, key: SecretStr) -> SecretStr:
        if key and not re.fullmatch(r"[A-Za-z0-9+/]{43}", key.get_secret_value()):
            raise ValueError(f"copy the app's EncodingAESKey, which is 43 letters and digits; this is {len(key)} long")
        return key


class WecomWebhookSettings(_Route):
    needed = ("groups",)

    groups: dict[str, Secret] = {}  # noqa: RUF012 (pydantic copies it)
    api_url: HttpAddress = None

    @field_validator("groups")
    @classmethod
    def _check_keys(cls, keys: dict[str, SecretStr]) -> dict[str, SecretStr]:
        """WeCom shows the key only inside an address, so people paste either."""
        bare = {}
        for name, given in keys.items():
            if not re.fullmatch(r"[\w-]{1,32}", name):
                raise ValueError("name each group with up to 32 letters, digits, _ or -, and give its key as the value")
            found = re.fullmatch(r"(?:\S*[?&]key=)?([\w-]+)(?:&\S*)?", given.get_secret_value(), re.ASCII)
            if not found:
                raise ValueError(f"give {name} the group's webhook address, or the part of it after key=")
            bare[name.lower()] = SecretStr(found[1])
        return bare
