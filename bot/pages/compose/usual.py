"""Fill a section with the host's own wording, made particular by the page's facts."""

import re
from typing import Any

from bot.core.translation import ENGLISH
from bot.pages.compose.brief import Brief
from bot.pages.compose.library import any_of, table
from bot.pages.compose.section import Item, Section, capitalised
from bot.pages.facts import WHERE, Kind, facts_in

_WHOSE = re.compile(r"(?:(?<=s)['’]|['’]s) .*")
_BEFORE_A_GOAL = re.compile(r"(?i)\b(?:rais\w+|need|goal|target)\b\W*(?:\w+ )?$")


def is_usual(section: Section) -> bool:
    return section.design.name in table("usual")


def fill_as_usual(section: Section, brief: Brief, name: str, offer: str) -> None:
    """`name` is the page's, fit for a sentence. A request for so many items goes to the model."""
    if section.items or section.count or not is_usual(section) or brief.language != ENGLISH:
        return
    kind, slots = brief.kind, _slots(brief, name)
    about = f"{kind.name} {brief.subject} {brief.name if kind.is_event else ''}"
    about += f" {offer}" if kind.sells else ""
    for wording in table("usual")[section.design.name]:
        if not (_fits(wording.get("on"), about) and _fits(wording.get("headed"), section.heading)):
            continue
        items = _filled(wording["items"], _hours(wording.get("hours", []), brief), slots)
        if len(items) >= min(2, len(wording["items"])):
            section.items = items
            return


def _fits(words: str | None, text: str) -> bool:
    return not words or bool(any_of(words).search(text))


def _filled(forms: list[str], hours: list[str], slots: dict[str, Any]) -> list[Item]:
    items: dict[str, Item] = {}
    for number, form in enumerate(forms):
        title, _, text = form.partition(" | ")
        try:
            title, text = (capitalised(part.format_map(slots)) for part in (title, text))
        except LookupError:
            continue
        items.setdefault(title, Item(title, text, hours[number] if hours else "", is_sample=True))
    return list(items.values())


def _hours(hours: list[int], brief: Brief) -> list[str]:
    clock = re.search(r"(?i)\b(\d\d?)(?::\d\d(?! ?[ap]m)|(?:[:.]\d\d)? ?([ap])m)", brief.request)
    shift = 0
    if clock and hours:
        start = int(clock[1]) % 12 + 12 * (clock[2].lower() == "p") if clock[2] else int(clock[1])
        shift = start - hours[0]
    return [f"{(hour + shift) % 24}:00" for hour in hours]


def _slots(brief: Brief, name: str) -> dict[str, Any]:
    request = brief.request
    facts = facts_in(request)
    place = next((fact for fact in [*brief.given(WHERE), *facts] if fact.kind in WHERE), None)
    goals = (
        fact.text
        for fact in facts
        if fact.kind is Kind.PRICE and _BEFORE_A_GOAL.search(request[: fact.start])
    )
    slots: dict[str, Any] = {
        each.design.name: [item.title for item in each.items] for each in brief.sections
    }
    slots["features"] = list(map(_in_a_sentence, slots.get("features", [])))
    slots |= {
        "name": name,
        "who": _WHOSE.sub("", brief.name),
        "place": place and place.text,
        "when": _when(brief),
        "goal": next(goals, ""),
    }
    is_a_town = place and request[: place.start].endswith("in ")
    at_place = f" {'in' if is_a_town else 'at'} {place.text}" if place else ""
    return {key: value for key, value in slots.items() if value} | {"at_place": at_place}


def _in_a_sentence(title: str) -> str:
    """Any later capital marks a name, which keeps its own."""
    return title.lower() if title[1:].islower() else title


def _when(brief: Brief) -> str:
    """As in "on 3 May at 7pm". A club's meetings are a remark, where an event's date is a fact."""
    remarks = [] if brief.kind.is_event else [item.title for item in brief.notes]
    facts = [*brief.facts, *facts_in(". ".join(remarks))]
    days, times = ([f.text for f in facts if f.kind is kind] for kind in (Kind.DATE, Kind.TIME))
    if len(set(days)) != 1:
        return ""
    on = "" if re.match("(?i)every|this|next|daily", days[0]) else "on "
    return on + days[0] + (f" at {times[0]}" if len(times) == 1 else "")
