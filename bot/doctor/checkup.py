"""Runs the checks. One that fails stops no other."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from pydantic import BaseModel, SecretStr

from bot.channels.services import configured_services
from bot.delivery.service import Diagnostic, Service
from bot.doctor import local, servers
from bot.readings.mqtt_check import check_broker
from bot.settings import FILE_NAME, Settings
from nlu_models.errors import UserError

Check = Callable[[Settings], Iterable[Diagnostic]]

_CHECKS: dict[str, Check] = {
    "data folder": local.data_folder,
    "cases": local.cases,
    "state": local.state,
    "readings": local.check_readings,
    "models": local.models,
    "model server": servers.model_server,
    "Rasa": servers.rasa,
    "MQTT": check_broker,
}


def checkup() -> Iterator[tuple[str, Diagnostic]]:
    """Each finding, under its subject."""
    try:
        settings = Settings()
        zone = settings.zone
    except UserError as error:
        yield "settings", Diagnostic(False, str(error))
        return
    file = settings.home / FILE_NAME
    source = f"{file} and the variables" if file.is_file() else f"the variables, as there is no {file}"
    yield "settings", Diagnostic(True, f"Read from {source}. The time zone is {zone}.")
    services: dict[str, Check] = {
        service.name: partial(_check_service, service) for service in configured_services(settings)
    }
    for subject, check in {**_CHECKS, **services}.items():
        for found in _findings(check, settings):
            yield subject, Diagnostic(found.ok, _without_secrets(found.text, settings))


def _findings(check: Check, settings: Settings) -> Iterator[Diagnostic]:
    try:
        yield from check(settings)
    except UserError as error:
        yield Diagnostic(False, str(error))
    except Exception as error:  # a library's own text may quote an address with a password in it
        reason = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
        yield Diagnostic(False, f"It could not be checked ({reason}).")


def _check_service(service: Service, settings: Settings) -> list[Diagnostic]:
    async def check() -> list[Diagnostic]:
        try:
            return await service.check()
        finally:
            await service.close()

    return asyncio.run(check())


def _without_secrets(text: str, value: object) -> str:
    """People paste this report into tickets, and a server may echo what it was sent."""
    if isinstance(value, SecretStr):
        secret = value.get_secret_value()
        return text.replace(secret, "***") if len(secret) > 5 else text  # a shorter one would match ordinary words
    if isinstance(value, BaseModel):
        value = vars(value)
    for part in value.values() if isinstance(value, dict) else ():
        text = _without_secrets(text, part)
    return text
