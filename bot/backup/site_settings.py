"""The settings that describe the plant. Secrets and addresses belong to one installation, and are never copied."""

from typing import Literal, Self

import tomli_w

from bot.settings import FILE_NAME, Settings
from bot.settings.fields import Section
from bot.settings.sensors import WarningSettings
from bot.settings.work_types import WorkTypeSettings

_BESIDE = "faultbot.restored.toml"


class SiteSettings(Section):
    timezone: str
    language: Literal["en", "zh"]
    warnings: WarningSettings = WarningSettings()
    work_types: WorkTypeSettings = WorkTypeSettings()

    @classmethod
    def of(cls, settings: Settings) -> Self:
        """As they are in force, whether from the file, from variables or from the machine."""
        return cls(
            timezone=settings.zone.key,
            language=settings.language,
            warnings=settings.warnings,
            work_types=settings.work_types,
        )

    def offer(self, settings: Settings) -> str:
        """Never overwrites the site's own file. Gives what the user must be told, if anything."""
        differing = ", ".join(name for name, own in self.of(settings) if own != getattr(self, name))
        if not differing:
            return ""
        is_new = not (settings.home / FILE_NAME).exists()
        path = settings.home / (FILE_NAME if is_new else _BESIDE)
        path.touch(0o600)  # secrets will be added to it
        path.write_text(tomli_w.dumps(self.model_dump(mode="json", exclude_defaults=True)), "utf-8")
        if is_new:
            return f"The backup's settings ({differing}) are in {path}. Restart to use them; variables override them."
        return f"The backup's settings differ from this site's ({differing}). Copy those that you want from {path}."
