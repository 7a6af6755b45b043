"""Split "milk, eggs and bread" into items, and leave "call mum and dad" whole."""

from bot.language.phrasebook import pattern
from bot.language.phrasing import unquoted, word_list
from bot.skills.todos.names import PHRASES


def split_items(text: str) -> list[str]:
    lines = [_without_bullet(line) for line in text.splitlines() if line.strip()]
    items = lines if len(lines) > 1 else [item for line in lines for item in _split_line(line)]
    return [cleaned for item in items if (cleaned := unquoted(item.strip(" ,;")))]


def starts_with_verb(text: str) -> bool:
    first, _, rest = text.strip().partition(" ")
    return bool(rest) and first.lower() in word_list("task_verbs")


def _without_bullet(line: str) -> str:
    bullet = PHRASES.start("bullet", line)
    return line[bullet.end() :] if bullet else line


def _split_line(line: str) -> list[str]:
    masked = pattern(PHRASES.source("unsplit")).sub(lambda match: "x" * len(match[0]), line)
    cuts = list(pattern(PHRASES.source("separator")).finditer(masked))
    # After a verb, "and" joins that verb's objects, and so do commas that lead up to an "and".
    enumerates = bool(cuts) and PHRASES.find("last_joint", cuts[-1][0])
    items, start = [], 0
    for cut in cuts:
        joins = starts_with_verb(line[start:]) and not starts_with_verb(line[cut.end() :])
        if not (joins and ";" not in cut[0] and (enumerates or "," not in cut[0])):
            items.append(line[start : cut.start()])
            start = cut.end()
    return [*items, line[start:]]


def listed_in(text: str, noun: str) -> list[str]:
    """The items that a text lists under a heading with `noun`, else those of its only list."""
    runs: list[tuple[str, list[str]]] = [("", [])]
    for line in filter(str.strip, text.replace("**", "").splitlines()):
        if PHRASES.start("bullet", line):
            runs[-1][1].append(_without_bullet(line).strip(" ."))
        else:
            runs.append((line, []))
    stem = noun.lower().rstrip("s")
    for heading, bullets in runs:
        label, _, inline = heading.partition(":")
        if stem and stem in label.lower() and (bullets or inline.strip()):
            return bullets or split_items(inline.strip(" ."))
    lists = [bullets for _, bullets in runs if bullets]
    return lists[0] if len(lists) == 1 else []
