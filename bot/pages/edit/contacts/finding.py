"""Where a page has a contact detail, and what it is called."""

import re
from dataclasses import replace

from bot.core.translation import _
from bot.pages.compose.plan import SAMPLE_EMAIL
from bot.pages.contacts import shown
from bot.pages.edit import sections
from bot.pages.edit.job import Job
from bot.pages.edit.stated import CHAT_LINK, Stated, kind_called, stated
from bot.pages.facts import (
    WHATSAPP,
    Fact,
    Kind,
    network_at,
    networks_in,
)
from bot.pages.head import labelled
from bot.pages.labels import called
from bot.pages.lexicon import idle_words, words_of
from bot.pages.outline import FACTS
from bot.pages.source import BREAK_MARK, Node
from bot.pages.target import Target

_NOUNS = {
    Kind.PHONE: "phone number",
    Kind.WHATSAPP: "WhatsApp number",
    Kind.EMAIL: "email address",
    Kind.WEB: "web address",
    Kind.ADDRESS: "address",
    Kind.DATE: "date",
    Kind.TIME: "time",
}
LINKS = {Kind.PHONE: "^tel:", Kind.EMAIL: "^mailto:", Kind.ADDRESS: r"\bmaps?\b"}
_MORE_ADDRESS = re.compile(
    r"(?:,?\s*\x01+\s*(?!(?i:phone|tel|e-?mail|call|open|mon|fax))[A-Z][\w'’ ,.-]{1,40}"
    r"(?=\s*\x01))*"
)


def noun_of(fact: Fact) -> str:
    if fact.kind in _NOUNS:
        return called(_NOUNS[fact.kind])
    return _("the {network} link", network=fact.label)


def place_of(job: Job) -> Target | None:
    place = sections.place_named(job)
    is_the_fact = place and (place.role in FACTS or kind_called(job.wish.where))
    return None if is_the_fact and place and place.role not in ("section", "footer") else place


def identity(fact: Fact) -> str:
    """Equal for two spellings of one detail."""
    if fact.kind in (Kind.PHONE, Kind.WHATSAPP):
        return re.sub(r"\D", "", fact.text)[-9:]
    return "".join(words_of(shown(fact)))


def spots_of(job: Job, fact: Fact, *, samples: bool = False) -> list[Stated]:
    found = [
        _whole_address(job, each)
        for each in stated(job.page, fact.kind)
        if each.fact.network == fact.network and (samples or not each.sample)
    ]
    if fact.kind is Kind.WEB:  # Any other is a link to somebody else.
        return [each for each in found if each.is_in(labelled(job.page.source, fact.label))]
    if fact.kind is Kind.PHONE:  # An order or an account has a number too.
        return [s for s in found if s.link or s.fact.text[0] in "+(0" or _is_labelled(job, s)]
    return found


def _is_labelled(job: Job, each: Stated) -> bool:
    before = job.page.source.read(max(0, each.span[0] - 300), each.span[0])
    return kind_called(before[-30:]) is Kind.PHONE or each.block.tag in ("footer", "address")


def _whole_address(job: Job, each: Stated) -> Stated:
    """With the lines that follow it in the same paragraph."""
    words, (start, end) = job.page.source.words, each.span
    if each.fact.kind is not Kind.ADDRESS or not any(n.tag == "br" for n in each.block.children):
        return each
    more = _MORE_ADDRESS.match(words[end : each.block.inner_end] + BREAK_MARK)
    end += len(more[0].rstrip()) if more else 0
    fact = replace(each.fact, text=job.page.source.read(start, end))
    return replace(each, fact=fact, span=(start, end))


def links_of(job: Job, fact: Fact) -> list[Node]:
    """Those that lead to this kind of thing, or that are named for it and lead nowhere yet."""
    source = job.page.source

    def is_one(node: Node) -> bool:
        href, markup = node.get("href") or node.get("action"), source.outer(node)[:600]
        if fact.kind is Kind.WHATSAPP:
            is_misled = re.match("tel:|#!?$", href) and WHATSAPP.search(markup)
            return bool(CHAT_LINK.search(href) or is_misled)
        if fact.kind is Kind.HANDLE:
            is_empty = href in ("", "#", "#!") and fact.network in networks_in(markup)
            return is_empty or (network_at(href) == fact.network != "" and "share" not in href)
        return bool(re.search(LINKS.get(fact.kind, "$^x"), href)) and SAMPLE_EMAIL not in href

    found = list(filter(is_one, source.select("a, form[action^='mailto:']")))
    # A template has a row of such icons for each member of its team.
    return [
        n for n in found if not (found[1:] and n.get("href")[:1] == "#" and job.outline.item_of(n))
    ]


def leading_like(links: list[Node], spots: list[Stated]) -> list[Node]:
    own = {each.link.get("href") for each in spots if each.link}
    return [link for link in links if link.get("href") in own]


def line_of(job: Job, each: Stated) -> Node | None:
    """The row, card or paragraph that holds nothing but it and its label."""
    source, item = job.page.source, job.outline.item_of(each.node)
    for node in filter(None, [item, each.block]):
        rest = f"{source.read(node.start, each.span[0])} {source.read(each.span[1], node.end)}"
        words = set(words_of(rest)) - idle_words() - {"where", "find"}
        if all(kind_called(word) for word in words):
            return node
    return None
