"""The chat services that the settings turn on."""

from bot.channels.slack import slack_services
from bot.channels.wecom import wecom_services
from bot.delivery.service import Service
from bot.settings import Settings


def configured_services(settings: Settings) -> list[Service]:
    return [*wecom_services(settings), *slack_services(settings)]
