"""Just enough reading of JavaScript to find a statement or a timer in it."""

import re
from collections.abc import Iterator

from bot.pages.edit.text_search import Span
from bot.pages.source import Source

LONGEST_STATEMENT = 2400
_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`"""
    r"|[(){}\[\];\n]",
    re.S,
)
_NESTING = dict.fromkeys("({[", 1) | dict.fromkeys(")}]", -1)
_CONTINUES = re.compile(r"\s*(?:[.,;?:)+*|&{]|else\b|catch\b|finally\b)")
_DECLARED = re.compile(r"\s*(?:async\s+)?(?:function\s*|(?:const|let|var)\s+)([\w$]+)")
_TIMER = re.compile(r"\bset(?:Interval|Timeout)\(")
_LAST_ARGUMENT = re.compile(r",\s*([\w$]+)\s*\Z")
_DELAY = re.compile(r"(?i)\b(?:const|let|var)\s+\w*(?:delay|interval|tick|_ms)\w*\s*=\s*(\d+)")
_SPEED = re.compile(r"(?i)\b\w*(?:speed|fps|velocity)\w*\s*[=:]\s*(\d*\.?\d+)")


def statements(source: Source) -> list[Span]:
    """The top-level statements of the page's scripts; of a very long one, those inside it."""
    return [span for script in _scripts(source) for span in _split(source.html, *script)]


def declared_name(statement: str) -> str:
    return match[1] if (match := _DECLARED.match(statement)) else ""


def names_at_work(code: str) -> list[str]:
    """The outside variables that it steps, and the functions that it calls on their own."""
    found = re.findall(r"(?<![\w.$])([\w$]+)(?:\s*(?:\+\+|--|[-+]=)|\(\);)", code)
    local = re.findall(r"\b(?:const|let|var) ([\w$]+)", code)
    return [name for name in dict.fromkeys(found) if name not in local]


def delays(source: Source) -> list[Span]:
    """The numbers that say how long timers wait."""
    found = [span for script in _scripts(source) for span in _timer_delays(source.html, *script)]
    return found or _numbers(source, _DELAY)


def speeds(source: Source) -> list[Span]:
    return _numbers(source, _SPEED)


def _scripts(source: Source) -> list[Span]:
    return [(node.inner_start, node.inner_end) for node in source.scripts]


def _numbers(source: Source, setting: re.Pattern[str]) -> list[Span]:
    return [
        m.span(1) for script in _scripts(source) for m in setting.finditer(source.html, *script)
    ]


def _split(html: str, start: int, end: int) -> Iterator[Span]:
    depth, first = 0, start
    for token in [*_TOKEN.finditer(html, start, end), None]:
        mark, at = (token[0], token.end()) if token else ("", end)
        depth += _NESTING.get(mark, 0)
        is_end = depth == 0 and mark in (";", "\n", "}") and not _CONTINUES.match(html, at, end)
        if mark.startswith(("//", "/*")) and not html[first : at - len(mark)].strip():
            first = at
        elif is_end or not token:
            text = html[first:at]
            left, right = first + len(text) - len(text.lstrip()), first + len(text.rstrip())
            opening, closing = html.find("{", left, right), html.rfind("}", left, right)
            if right - left > LONGEST_STATEMENT and 0 < opening < closing:
                yield from _split(html, opening + 1, closing)
            elif right > left:
                yield left, right
            first = at


def _timer_delays(html: str, start: int, end: int) -> Iterator[Span]:
    for call in _TIMER.finditer(html, start, end):
        delay = _LAST_ARGUMENT.search(html, call.end(), _closing(html, call.end(), end))
        if delay and not delay[1].isdigit():
            delay = re.compile(rf"\b{re.escape(delay[1])}\s*=\s*(\d+)").search(html, start, end)
        if delay and int(delay[1]):
            yield delay.span(1)


def _closing(html: str, start: int, end: int) -> int:
    """Where the bracket that opened just before `start` closes."""
    depth = 1
    for token in _TOKEN.finditer(html, start, end):
        depth += _NESTING.get(token[0], 0)
        if not depth:
            return token.start()
    return end
