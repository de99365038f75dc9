"""Slack. Its libraries are imported only when the settings turn it on."""

from bot.delivery.service import Service
from bot.settings import Settings


def slack_services(settings: Settings) -> list[Service]:
    if not settings.slack.bot_token:
        return []
    from bot.channels.slack.service import SlackService

    return [SlackService(settings.slack)]
