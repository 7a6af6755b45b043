import logging
import re
import sys

_TOKEN = re.compile(r"\d{3,}(?::|%3A)[\w-]{20,}", re.IGNORECASE)
_HIDDEN = "<token>"
_LOGIN = re.compile(r"(?<=://)[^/\s]{1,500}@|(?<=[=>])[^\s/:=<>]{1,99}:[^\s/<>]{1,500}@")
# These log every request or statement, with the text of people's messages.
_CHATTY = ("httpx", "httpcore", "telegram", "aiosqlite", "markdown_it", "filelock", "PIL")


def redact(text: str, token: str = "") -> str:
    """Without the token, anything like one, or the name and password of an address."""
    secret = token.rpartition(":")[2]
    text = _LOGIN.sub("", _TOKEN.sub(_HIDDEN, text))
    return text.replace(secret, _HIDDEN) if secret else text


class _RedactingFormatter(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record), self._token)


def start_logging(level: str, token: str = "") -> None:
    """Log to standard error, with the token removed from messages and tracebacks alike."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_RedactingFormatter(token))
    logging.basicConfig(level=level, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in (*_CHATTY, "httpx2", "httpcore2"):
        logging.getLogger(name).setLevel(logging.WARNING)
    # These log a traceback for each bad answer, which we report in one line.
    for name in ("telegram.request.BaseRequest", "mcp", "client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
