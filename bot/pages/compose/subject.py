"""What a page is about, in phrases that fit into a question to the model.

A small model keeps to a subject only when each question names it, and it builds every answer
from any name that it is given. So lists are asked for without the name.
"""

import re
from dataclasses import dataclass

from bot.core.translation import ENGLISH
from bot.pages.compose.brief import Brief
from bot.pages.compose.library import any_of
from bot.pages.compose.opening import without_asking
from bot.pages.facts import Kind, facts_in

_LONGEST_PHRASE = 160
_LONGEST_FACTS = 400
_TAKES_NO_ARTICLE = r"(?:[^su']s|ware)$"


@dataclass(frozen=True)
class Subject:
    named: str
    """As in "Crumb, a bakery in York"."""
    unnamed: str
    """As in "a bakery in York"."""
    facts: str = ""
    """What else the user said of it, less the dates and prices that a model would garble."""
    at_place: str = ""
    """As in " at Mill House"."""


def subject_of(brief: Brief) -> Subject:
    kind, name = brief.kind, brief.name
    if brief.tongue != ENGLISH:  # No article can be put to such words.
        named = ", ".join(filter(None, [name, brief.subject]))[:_LONGEST_PHRASE] or kind.name
        return Subject(named, brief.subject[:_LONGEST_PHRASE] or named, _facts(brief))
    if kind.titled_by == "subject":
        about = (name or brief.subject or kind.name)[:_LONGEST_PHRASE]
        is_a_name = about[1:2].isupper() or about in brief.request[1:]
        about = about if is_a_name else about[0].lower() + about[1:]
        return Subject(about, about, _facts(brief))
    if kind.is_event:
        return _event(brief)
    if kind.name == "greeting":  # Who they are to the sender is only in the request's own words.
        occasion = without_asking(brief.request)[:_LONGEST_PHRASE]
        return Subject(name or "them", name or "them", f"For a {occasion.removeprefix('a ')}:")
    if name and brief.subject.startswith("in "):  # Then only the name says what it is.
        named = f"{name} {brief.subject}"[:_LONGEST_PHRASE]
        return Subject(named, named, _facts(brief))
    what = _with_article(brief.subject)
    named = ", ".join(filter(None, [name, what]))[:_LONGEST_PHRASE] or f"a {kind.name}"
    is_its_name = kind.titled_by == "occasion" or not what  # "A fundraiser" alone says nothing.
    return Subject(named, named if is_its_name else what[:_LONGEST_PHRASE], _facts(brief))


def occasion_of(brief: Brief) -> str:
    """As in "Jo and Sam’s wedding", where the name alone says only whose it is."""
    occasions = any_of(brief.kind.words)
    is_whose = brief.name and not occasions.search(brief.name)
    is_an_occasion = occasions.fullmatch(brief.subject.rpartition(" ")[2])
    if is_whose and brief.kind.name == "invitation" and is_an_occasion:
        return f"{brief.name}’s {brief.subject}"
    return brief.name


def stated_theme(text: str) -> str:
    """The "pirate" of "pirate theme"; empty when there is none."""
    return match[0] if (match := re.search(r"(?i)\b\w+(?=[ -]theme)", text)) else ""


def _event(brief: Brief) -> Subject:
    name, what = occasion_of(brief), _with_article(brief.subject)
    says_what = any_of(brief.kind.words).search(brief.subject) and name == brief.name
    theme = stated_theme(brief.request)
    extra = f", with {_with_article(theme.lower())} theme" if theme else ""
    named = ", ".join(filter(None, [name, what])) if says_what else name or what or "an event"
    unnamed = what if says_what else named
    if not says_what and what and (whose := re.search(r"(?:s['’]|['’]s) (.+)", brief.name)):
        named, unnamed = f"the {brief.subject} {name}", f"{what}’s {whose[1]}"
    named, unnamed = (each[:_LONGEST_PHRASE] + extra for each in (named, unnamed))
    place = "".join(f" at {fact.text}" for fact in brief.given((Kind.PLACE,))[:1])
    return Subject(named, unnamed, _facts(brief), "" if place[4:] in named else place)


def _with_article(words: str) -> str:
    head = re.split(r" (?:in|for|of|on|at|with) ", words)[0]
    if (
        not words
        or re.match(r"(?i)(?:an?|the|my|our) ", words)
        or re.search(_TAKES_NO_ARTICLE, head)
    ):
        return words
    return f"{'an' if re.match('(?i)[aeio]|un[^i]', words) else 'a'} {words}"


def _facts(brief: Brief) -> str:
    lines = []
    for each in brief.sections:
        given = [item.title for item in each.items if not item.is_sample and _is_plain(item.title)]
        # Told the price list, the model recites it in place of an introduction.
        if given and each.design.ask and each.design.layout != "prices":
            lines.append(f"{each.heading}: {', '.join(given)}.")
    plain = (item for item in brief.notes if _is_plain(f"{item.title} {item.aside}"))
    lines += [f"{item.title.rstrip('.')}." for item in plain]
    return " ".join(lines)[:_LONGEST_FACTS]


def _is_plain(text: str) -> bool:
    return all(fact.kind is Kind.PLACE for fact in facts_in(text))
