"""A composed page's description, sharing tags and schema.org data, taken from what it shows."""

import json
import re
from contextlib import suppress
from datetime import date
from typing import Any

from bot.core.reply import excerpt
from bot.language.times.grammar.rule import WEEKDAYS
from bot.pages.contacts import CHAT, MAP, link_of
from bot.pages.facts import Fact, Kind, network_at, when_of
from bot.pages.hours import ANY_DAY, hours_in
from bot.pages.source import Node, Source, Splice, splice

_LONGEST_DESCRIPTION = 160
_CURRENCIES = {"£": "GBP", "€": "EUR", "₹": "INR"}  # a dollar could be anyone's
_BUSINESSES = ("LocalBusiness", "FoodEstablishment")


def kept_true(html: str) -> str:
    """With all that repeats the page's words brought up to date. Other pages stay as they are."""
    if 'id="page-facts"' not in html:
        return html
    source = Source(html)
    if not (scripts := source.select("script#page-facts")):
        return html
    stated = re.search(r'"@type": "(\w+)"', source.inner(scripts[0]))
    data = _data(source, stated[1] if stated else "WebPage")
    # Escaped so that no word of the page can end the script.
    text = json.dumps(data, ensure_ascii=False).replace("<", r"\u003c")
    splices = [Splice(scripts[0].inner_start, scripts[0].inner_end, text)]
    titles = (re.sub(r"\s+", " ", node.element.text) for node in source.select("head > title"))
    for selector, content in {
        "meta[name=description], meta[property='og:description']": data.get("description", ""),
        "meta[property='og:title']": next(titles, ""),
    }.items():
        splices += [source.set_attribute(n, "content", content) for n in source.select(selector)]
    for link in source.select(f".facts a[href^='{MAP}']"):
        splices.append(source.set_attribute(link, "href", _map(source.text(link))))
    return splice(html, splices)


def labelled(source: Source, *labels: str) -> list[Node]:
    """The lines of a composed page's lists of facts that have one of these English labels."""
    named = source.select(".facts .label")
    found = (n for n in named if (n.get("data-label") or source.text(n)) in labels)
    return [node.parent for node in found if node.parent]


def _data(source: Source, kind: str) -> dict[str, Any]:
    def first(selector: str) -> str:
        return next(map(source.text, source.select(selector)), "")

    def stated(label: str) -> str:
        lines = [n for n in labelled(source, label) if not _has_sample(n)]
        return next((source.read(line.children[0].end, line.inner_end) for line in lines), "")

    name, when, where = first("h1"), stated("When"), stated("Where")
    lead = [
        name,
        first(".eyebrow"),
        when,
        where,
        first(".tagline") or first(".prose p, .article p"),
    ]
    description = ". ".join(part.rstrip(".") for part in lead if part)
    data: dict[str, Any] = {"@context": "https://schema.org", "@type": kind, "name": name}
    data["description"] = excerpt(description, _LONGEST_DESCRIPTION)
    links = list(dict.fromkeys(node.get("href") for node in source.select("a[href]")))
    reach = {
        "telephone": first("a[href^='tel:']:not(.button)")
        or next((f"+{to.removeprefix(CHAT)}" for to in links if to.startswith(CHAT)), ""),
        "email": first("a[href^='mailto:']:not(.button)"),
        "sameAs": [to for to in links if network_at(to)],
    }
    if kind == "Event":
        data["startDate"], data["offers"] = _start(when), _offers(source)
        data["location"] = where and {"@type": "Place", "name": where, "address": where}
        data["organizer"] = any(reach.values()) and _filled({"@type": "Organization", **reach})
    elif kind not in ("WebPage", "Article"):
        data |= {**reach, "address": where, "makesOffer": _offers(source)}
        data["openingHoursSpecification"] = kind in _BUSINESSES and _hours(source)
    return _filled(data)


def _filled(data: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if value}


def _map(address: str) -> str:
    return link_of(Fact(Kind.ADDRESS, address))


def _has_sample(node: Node) -> bool:
    return any("sample" in each.classes for each in node.walk())


def _start(words: str) -> str:
    """Empty unless the year is stated too."""
    when = when_of(words)
    with suppress(ValueError):
        day = date(when.year or 0, when.month or 0, when.day or 0).isoformat()
        return f"{day}T{when.clock:%H:%M}" if when.clock and not when.open_half else day
    return ""


def _offers(source: Source) -> list[dict[str, Any]]:
    offers = []
    for price in source.select(".prices h3 + .price:not(.sample)"):
        said = re.fullmatch(r"([$£€₹])(\d+(?:\.\d\d)?)", source.text(price))
        if said and price.parent:
            name = source.text(price.parent.children[0])
            money = {"price": said[2], "priceCurrency": _CURRENCIES.get(said[1])}
            offers.append(_filled({"@type": "Offer", "name": name, **money}))
    return offers


def _hours(source: Source) -> list[dict[str, str]]:
    tables = [table for table in source.select("table.hours") if not _has_sample(table)]
    stretches = hours_in(source.words[tables[0].start : tables[0].end][:4000]) if tables else []
    return [
        {
            "@type": "OpeningHoursSpecification",
            "dayOfWeek": WEEKDAYS[at].title(),
            "opens": f"{opens // 60:02}:{opens % 60:02}",
            "closes": f"{closes // 60 % 24:02}:{closes % 60:02}",
        }
        for stretch in stretches
        for at, day in stretch.hours.days.items()
        if at != ANY_DAY and not isinstance(day, str)
        for opens, closes in day
        if opens is not None and closes and closes > 0
    ]
