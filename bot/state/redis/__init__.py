"""State in Redis, for workers on several machines."""

from bot.state.redis.state import RedisState

__all__ = ["RedisState"]
