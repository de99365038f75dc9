"""What the sections of the settings share."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, SecretStr


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


def _check_token(token: SecretStr | None) -> SecretStr | None:
    if token and not all("!" <= character <= "~" for character in token.get_secret_value()):
        raise ValueError("it travels in an HTTP header, so use only ASCII letters, digits and signs, no spaces")
    return token or None


Token = Annotated[SecretStr | None, AfterValidator(_check_token)]


def _is_http_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return bool(re.fullmatch(r"https?://[^@\s]+", url) and parts.hostname and parts.port != 0)
    except ValueError:
        return False


def _check_address(url: str | None) -> str | None:
    if url and not _is_http_address(url):
        raise ValueError("give an address such as http://127.0.0.1:5006, with no user or password in it")
    return url or None


HttpAddress = Annotated[str | None, AfterValidator(_check_address)]
