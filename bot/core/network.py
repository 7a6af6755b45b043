"""The proxy and certificate settings, which libraries read from the environment by themselves."""

import os
import re

from bot.core.errors import SettingsError

PROXIES = ("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY")
CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_IPV6_RANGE = re.compile(r"[\da-f]*:[\da-f:]*/\d+", re.IGNORECASE)


def respell_proxies() -> None:
    """Put what desktops and other programs write in the form that httpx takes."""
    for name, value in list(os.environ.items()):
        if name.upper() in PROXIES:
            os.environ[name] = re.sub(r"(?i)^socks://", "socks5://", value.strip())
        elif name.upper() == "NO_PROXY":
            # httpx fails on a range of IPv6 addresses, and matches no range in any case.
            hosts = (host.strip() for host in value.split(","))
            kept = (host for host in hosts if not _IPV6_RANGE.fullmatch(host))
            os.environ[name] = ",".join(re.sub(r"^\[(.*)\]$", r"\1", host) for host in kept)


def check_network() -> str:
    """Say how Telegram and downloads are reached. No value is shown, as it may hold a password."""
    from urllib.request import getproxies

    import httpx

    proxies = getproxies()
    used = [name for name in PROXIES if name.removesuffix("_PROXY").lower() in proxies]
    for name in used:
        address = proxies[name.removesuffix("_PROXY").lower()]
        try:
            is_sound = bool(
                httpx.Proxy(address if "://" in address else f"http://{address}").url.host
            )
        except (ValueError, httpx.InvalidURL):
            is_sound = False
        if not is_sound:
            raise SettingsError(f"{name} should look like http://host:port or socks5://host:port.")
    try:
        httpx.Client().close()
    except OSError as error:
        raise SettingsError("SSL_CERT_FILE should name a readable file of certificates.") from error
    except (ValueError, httpx.InvalidURL):
        raise SettingsError(
            "NO_PROXY should be host names or addresses, split by commas."
        ) from None
    return f"Through {' and '.join(used)}." if used else "Direct, with no proxy."
