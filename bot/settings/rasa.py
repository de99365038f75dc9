"""A Rasa server that runs the conversation."""

from bot.settings.fields import HttpAddress, Section


class RasaSettings(Section):
    url: HttpAddress = None
