"""The Slack app."""

from typing import Self

from pydantic import model_validator

from bot.settings.fields import HttpAddress, Section, Token


class SlackSettings(Section):
    bot_token: Token = None
    app_token: Token = None  # turns on Socket Mode
    signing_secret: Token = None  # turns on events over HTTP
    guests: bool = False  # whether guest accounts count as colleagues
    api_url: HttpAddress = "https://slack.com/api/"

    @model_validator(mode="after")
    def _check_whole(self) -> Self:
        if self.bot_token and not self.bot_token.get_secret_value().startswith("xoxb-"):
            raise ValueError("bot_token starts with xoxb-; it is under OAuth & Permissions in the app's settings")
        if self.app_token and not self.app_token.get_secret_value().startswith("xapp-"):
            raise ValueError("app_token starts with xapp-; it is under Basic Information, App-Level Tokens")
        if bool(self.bot_token) != bool(self.app_token or self.signing_secret):
            raise ValueError("set bot_token, and with it app_token for Socket Mode or signing_secret for HTTP")
        return self
