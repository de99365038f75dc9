"""WeCom. Its libraries are imported only when the settings turn it on."""

from bot.delivery.service import Service
from bot.settings import Settings


def wecom_services(settings: Settings) -> list[Service]:
    services: list[Service] = []
    if settings.wecom_robot.is_set:
        from bot.channels.wecom.robot import Robot

        services.append(Robot(settings.wecom_robot, outsiders_path=settings.home / "wecom_outsiders.jsonl"))
    if settings.wecom_app.is_set:
        from bot.channels.wecom.app import App

        services.append(App(settings.wecom_app))
    if settings.wecom_webhook.is_set:
        from bot.channels.wecom.webhook import Webhook

        services.append(Webhook(settings.wecom_webhook))
    return services
