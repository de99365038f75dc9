"""Keeps the models in step with the registry."""

import asyncio
import logging

from nlu_models.errors import UserError
from nlu_models.serving.serving_models import ServingModels

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 1.0


async def follow_registry(models: ServingModels) -> None:
    """Until it is cancelled. The old version answers while a new one loads, and stays if that fails."""
    problem = None
    while True:
        await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
        try:
            await asyncio.to_thread(models.refresh)
        except (UserError, OSError) as error:
            if str(error) != problem:
                log.error("Keeping the models that are loaded. %s", error)
            problem = str(error)
        else:
            problem = None
