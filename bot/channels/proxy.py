"""Proxy addresses from the environment."""


def normalize_proxy_url(proxy: str | None) -> str | None:
    """HTTPS_PROXY is often set as host:port, which curl accepts and aiohttp rejects."""
    proxy = (proxy or "").strip()
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy or None
