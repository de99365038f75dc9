"""Settings, from faultbot.toml in the data folder and from FAULTBOT_* variables. Variables win."""

import difflib
import logging
import os
import tomllib
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, get_origin
from zoneinfo import ZoneInfo

import platformdirs
import tzlocal
from pydantic import BaseModel, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, InitSettingsSource, PydanticBaseSettingsSource, SettingsConfigDict
from pydantic_settings.exceptions import SettingsError

from bot.settings.fields import HttpAddress, Section, Token
from bot.settings.rasa import RasaSettings
from bot.settings.redis import RedisSettings
from bot.settings.sensors import MqttSettings, WarningSettings
from bot.settings.slack import SlackSettings
from bot.settings.wecom import WecomAppSettings, WecomRobotSettings, WecomWebhookSettings
from bot.settings.work_types import WorkTypeSettings
from nlu_models.errors import UserError

log = logging.getLogger(__name__)

PREFIX = "FAULTBOT_"
FILE_NAME = "faultbot.toml"


def _data_folder() -> Path:
    chosen = os.environ.get(f"{PREFIX}HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("faultbot", appauthor=False)


def _machine_language() -> Literal["en", "zh"]:
    return "zh" if (os.environ.get("LC_ALL") or os.environ.get("LANG", "")).startswith("zh") else "en"


class Neo4jSettings(Section):
    uri: str | None = Field(default=None, repr=False)  # people put passwords in addresses
    user: str = "neo4j"
    password: SecretStr = SecretStr("")
    database: str = "neo4j"


class ModelServerSettings(Section):
    url: HttpAddress = None
    token: Token = None  # the server asks for it, and the bot sends it

    @property
    def secret_token(self) -> str | None:
        return self.token.get_secret_value() if self.token else None


class LogSettings(Section):
    format: Literal["text", "json"] = "text"
    level: Literal["info", "warning", "error"] = "warning"  # "info" adds a line for each message
    user_text: bool = False  # whether the log may hold what people typed

    @field_validator("format", "level", mode="before")
    @classmethod
    def _any_case(cls, word: object) -> object:
        return word.lower() if isinstance(word, str) else word


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_nested_delimiter="__", env_ignore_empty=True, extra="forbid", frozen=True
    )

    home: Path = Field(default_factory=_data_folder)
    timezone: str | None = None
    language: Literal["en", "zh"] = Field(default_factory=_machine_language)  # until a person's own is known
    token: Token = None
    processes: int = Field(default=2, ge=1)  # the most that answer, under load
    neo4j: Neo4jSettings = Neo4jSettings()
    redis: RedisSettings = RedisSettings()
    model_server: ModelServerSettings = ModelServerSettings()
    rasa: RasaSettings = RasaSettings()
    wecom_robot: WecomRobotSettings = WecomRobotSettings()
    wecom_app: WecomAppSettings = WecomAppSettings()
    wecom_webhook: WecomWebhookSettings = WecomWebhookSettings()
    slack: SlackSettings = SlackSettings()
    mqtt: MqttSettings = MqttSettings()
    warnings: WarningSettings = WarningSettings()
    work_types: WorkTypeSettings = WorkTypeSettings()
    log: LogSettings = LogSettings()

    def __init__(self, **values: Any) -> None:
        # "from None": pydantic's own errors quote the value, which may be a secret.
        try:
            super().__init__(**values)
        except ValidationError as error:
            problems = "\n".join(
                f"  {_describe(found['loc'], found['type'], found['msg'])}" for found in error.errors()
            )
            raise UserError(f"Check {_data_folder() / FILE_NAME} and the {PREFIX}* variables:\n{problems}") from None
        except SettingsError as error:
            raise UserError(f"A section is set one key at a time, as in {PREFIX}NEO4J__URI: {error}.") from None
        _warn_of_unknown_variables()

    @cached_property
    def zone(self) -> ZoneInfo:
        if self.timezone:
            return ZoneInfo(self.timezone)
        try:
            return tzlocal.get_localzone()
        except LookupError, ValueError:
            raise UserError(f"This machine's time zone is unclear. Set one: {PREFIX}TIMEZONE=Asia/Shanghai") from None

    @property
    def secret_token(self) -> str | None:
        return self.token.get_secret_value() if self.token else None

    @field_validator("home")
    @classmethod
    def _expand_home(cls, home: Path) -> Path:
        return home.expanduser()

    @field_validator("timezone")
    @classmethod
    def _check_timezone(cls, name: str | None) -> str | None:
        if name:
            try:
                ZoneInfo(name)
            except LookupError, ValueError, OSError:
                raise ValueError(f"{name!r} is not a time zone; use a name such as Asia/Shanghai") from None
        return name

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        home = Path(init_settings().get("home") or _data_folder())
        return init_settings, env_settings, InitSettingsSource(settings_cls, _read_file(home / FILE_NAME))


def _read_file(path: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(path.read_text("utf-8-sig"))
    except FileNotFoundError, NotADirectoryError:
        return {}
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8. Save it again as UTF-8.") from None
    except (tomllib.TOMLDecodeError, OSError) as error:
        raise UserError(f"Cannot read {path}: {error}") from None
    if "home" in values:
        raise UserError(f"{path} cannot move the folder that it is in. Remove 'home', and set {PREFIX}HOME instead.")
    return values


def _kinds() -> dict[str, Any]:
    """The type of each section and setting, by its name in the file."""
    kinds: dict[str, Any] = {}
    for name, field in Settings.model_fields.items():
        keys = type(field.default).model_fields if isinstance(field.default, BaseModel) else {}
        kinds |= {name: field.annotation} | {f"{name}.{key}": inner.annotation for key, inner in keys.items()}
    return kinds


def _describe(place: tuple[int | str, ...], kind: str, message: str) -> str:
    name = ".".join(map(str, place))
    if kind != "extra_forbidden":
        return f"{name}: {message.removeprefix('Value error, ')}"
    close = difflib.get_close_matches(name, _kinds(), n=1)
    return f"{name}: no such setting" + (f"; did you mean {close[0]}?" if close else "")


def _warn_of_unknown_variables() -> None:
    # Not an error: Kubernetes, for one, sets FAULTBOT_PORT for a service of that name.
    known = {PREFIX + name.upper().replace(".", "__"): kind for name, kind in _kinds().items()}
    mappings = tuple(f"{name}__" for name, kind in known.items() if get_origin(kind) is dict)  # any key may follow
    for variable in os.environ:
        if variable.startswith(PREFIX) and variable.upper() not in known and not variable.upper().startswith(mappings):
            close = difflib.get_close_matches(variable, known, n=1, cutoff=0.85)
            log.warning(
                "%s is not a setting, and is ignored.%s", variable, f" Did you mean {close[0]}?" if close else ""
            )
