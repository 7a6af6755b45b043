"""The opening of a request: the kind of page, its subject, and its name as typed."""

import re

from bot.language.phrasing import without_closing
from bot.pages.compose.brief import Brief
from bot.pages.compose.foreign.wording import (
    after,
    design_in,
    found,
    has,
    is_style,
    stated,
    trimmed,
)
from bot.pages.compose.language import PHRASES, gist, is_known, uninflected
from bot.pages.compose.opening import PageKind, kind_of
from bot.pages.compose.plan import topic_of
from bot.pages.compose.section import Item, capitalised
from bot.pages.facts import CONTACT, HIDDEN, Kind, hide


def read_opening(request: str, words: str) -> Brief:
    given, words = name_given(after("{self}{gap}", without_closing(words)))
    style, words = _closing_style(words)
    lead = PHRASES.start("lead_in", words)
    around = f"{lead['before']} {lead['after']}" if lead else ""
    rest = words[lead.end() :] if lead else words
    plain = [word for word in around.split() if word.istitle() or not is_style(word)]
    style += " ".join(word for word in around.split() if word not in plain)
    others = trimmed(" ".join(word for word in plain if gist(word) not in ("nice", "simple")))
    rest, others = (rest, others) if rest else (others, "")
    # A name is no evidence of the kind, but a guide is to a place that has one.
    name = _split_name(rest)[0]
    is_a_phrase = not name or name not in rest or name != next(found("{name}", name), [""])[0]
    evidence = gist(words if is_a_phrase else words.replace(name, ""))
    brief = Brief(request, kind_of(evidence + " in X" * bool(name)), style=gist(style))
    if others and not is_known(others) and not gist(others, digits=True).isdecimal():
        brief.unused.append(others)
    _name(brief, rest, given)
    return brief


def name_given(words: str) -> tuple[str, str]:
    """The name that is called one or is in quotes, and the other words."""
    match = next(found("{named}", words), None) or next(found("{quoted}", words), None)
    if not match:
        return "", words
    start, end = match.span("name" if match["name"] else "plain")
    if not match["name"] and (run := PHRASES.start("name", words[start:end])):
        goes_on = words[start + run.end() : end].lstrip()
        end = start + run.end() if after("{idle}", goes_on) != goes_on else end
    rest = f"{words[: match.start()]} {words[match.end() if match['name'] else end :]}"
    return words[start:end].rstrip("."), " ".join(rest.split())


def _closing_style(words: str) -> tuple[str, str]:
    """The "in green" at the end."""
    for match in found(r" {at} ", words):
        if words[match.end() :].islower() and is_style(words[match.end() :]):
            return f"{words[match.end() :]} ", words[: match.start()]
    return "", words


def _name(brief: Brief, words: str, given: str) -> None:
    kind = brief.kind
    if kind.titled_by == "subject":
        brief.name = given or capitalised(uninflected(after("{own}{gap}", words)))
        brief.subject = uninflected(trimmed(words)) if given else ""
        return
    # "A contact page for my shop" says what is on it before it says whose it is.
    sort = next(found(r"^(\S+) {of}{gap}(?={own}{gap})", words), None)
    if sort and not kind.is_event and (design := design_in(sort[1])):
        brief.need(design.name)
        words = words[sort.end() :]
    words = _without_facts(brief, words, kind)
    if given or kind.titled_by == "occasion":
        brief.name, brief.subject = given, uninflected(trimmed(words))
        if not given:
            brief.name, brief.subject = capitalised(brief.subject), ""
    else:
        brief.name, subject = _split_name(words)
        brief.subject = uninflected(trimmed(subject))


def _without_facts(brief: Brief, words: str, kind: PageKind) -> str:
    """Dates and venues have their own rows, but a trade keeps its town."""
    gone = [fact for fact in stated(words) if kind.is_event or fact.kind is not Kind.PLACE]
    brief.facts += [fact for fact in gone if fact.kind not in (*CONTACT, Kind.PRICE)]
    brief.notes += [Item(fact.text) for fact in gone if fact.kind is Kind.PRICE]
    pieces = re.split(f"{HIDDEN}+", hide(words, gone))
    return " ".join(filter(None, map(trimmed, pieces))) if gone else words


def _split_name(words: str) -> tuple[str, str]:
    masked = hide(words, stated(words))
    for match in found("{name}", masked):
        start, end = match.span()
        before, noun = words[:start], match[0].split()[0]
        # Some languages give every noun a capital.
        if has("own", before) and not _says_what(before) and _says_what(noun):
            if (start := start + len(noun) + 1) > end:
                continue
        elif any(found(r"(?<!\w){of}{gap}$", before)) and trimmed(before):  # "The bakery of Ana"
            return capitalised(uninflected(trimmed(words[:end]))), words[end:]
        tail = masked[end:].partition(HIDDEN)[0]
        if after(r"\s*{idle}", tail) == tail:  # Only its first word need have a capital.
            end += len(tail[: next((at.start() for at in found(" {at} ", tail)), None)].rstrip())
        return words[start:end], f"{words[:start]} {words[end:]}"
    return "", words


def _says_what(words: str) -> bool:
    return bool(topic_of(gist(words))) or kind_of(gist(words)).name != "business"
