"""Which of a site's pages an edit is about. It parses them, so use it in `run_apart`."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass

from bot.core.reply import excerpt, listed
from bot.core.translation import _, pgettext
from bot.pages.edit.errors import EditError
from bot.pages.edit.glance import Glance
from bot.pages.edit.requests import AddPart, Edit, RemovePart, Restyle, SetWords
from bot.pages.edit.told import StateFacts
from bot.pages.edit.wish import IT
from bot.pages.lexicon import idle_words, stems
from bot.pages.outline import Outline
from bot.pages.page import Page
from bot.pages.site.belonging import belonging
from bot.pages.site.layout import leads_to
from bot.pages.source import Source
from bot.pages.target import find, same_topic
from bot.pages.upload import name_of
from storage import drafts

MOST_PAGES_AT_ONCE = 30
WHOLE_PAGE = "the page"
_MOST_WORDS_IN_A_TITLE = 4
_PAGE_SAYS = re.compile(
    r"(?i)\bpage,? (?:(?:should|must|can|could|would|you|needs|ought|is|to|just|also|please) )*"
    r"(?:say|read)\b(?!.*\b(?:instead of|rather than)\b)"
)
_HOME = ("home", "index", "front", "main", "first", "landing")
_EVERY = frozenset({"every", "all", "each", "both", "whole", "other", "site", "website", "zip"})


@dataclass(frozen=True)
class Choice:
    edit: Edit
    """Without the pages' names, which the editor would look for on the page."""
    paths: list[str]
    is_given: bool
    """The message says which pages, so the edit goes to no others."""


def labels_of(site: drafts.Page) -> dict[str, str]:
    """What the home page's menu calls each page, else what its file is called; in menu order."""
    home, *others = site.paths
    source, labels = Source(site.at(home).html), {home: pgettext("page", "Home")}
    for link in source.select(":is(nav, header) a[href]"):
        if (path := leads_to(home, link)) in others and (text := source.text(link)):
            labels.setdefault(path, excerpt(text, 30))
    return labels | {p: name_of(p) for p in others if p not in labels}


def named_in(site: drafts.Page, words: str) -> str | None:
    """The page that a sentence names, as in "put it on the about page"."""
    names = _names(site, labels_of(site))
    return next((path for path in names if _mention(path, names[path]).search(words)), None)


def choose(site: drafts.Page, labels: dict[str, str], edit: Edit) -> Choice:
    names = _names(site, labels)
    mentions = {path: _mention(path, names[path]) for path in labels}
    named = [path for path in labels if mentions[path].search(edit.words)]
    said = set(stems(edit.page))
    if edit.page and (" and " in edit.page or not (named or said & _EVERY)):
        named += _called(said, names)
        if not named:
            raise EditError(
                _(
                    "I can't tell which page “{name}” is. The pages are {pages}.",
                    name=excerpt(edit.page, 40),
                    pages=excerpt(listed([*labels.values()]), 300),
                )
            )
    if named:
        bare = _without(edit, [mentions[path] for path in named])
        if _means_own_heading(site, named[0], bare.part):
            bare = bare.model_copy(update={"part": "the first subheading"})
        if isinstance(bare, SetWords) and _is_for_its_body(edit.words, bare.new):
            bare = AddPart(words=bare.words, part="a line", new=bare.new)
        return Choice(bare, list(dict.fromkeys(named)), is_given=True)
    first = _where_it_is(site, labels, edit)
    if edit.scope or edit.page:
        return Choice(edit, list(dict.fromkeys([first, *labels])), is_given=True)
    return Choice(edit, [first], is_given=False)


def _names(site: drafts.Page, labels: dict[str, str]) -> dict[str, set[str]]:
    names = {path: {label, name_of(path) or label} for path, label in labels.items()}
    names[site.paths[0]].update(_HOME)
    names[site.path].add("this")
    return names


def _means_own_heading(site: drafts.Page, path: str, part: str) -> bool:
    """The About page's heading is "About", where every page has the site's name above it."""
    if path == site.paths[0] or part.lower().removeprefix("the ") not in ("heading", "title"):
        return False
    sources = (Source(site.at(each).html) for each in (path, site.paths[0]))
    here, at_home = ([source.text(node) for node in source.select("h1")] for source in sources)
    return bool(here) and here == at_home


def _is_for_its_body(said: str, new: str) -> bool:
    """That a page "should say" a sentence gives it no new title."""
    return len(new.split()) > _MOST_WORDS_IN_A_TITLE and bool(_PAGE_SAYS.search(said))


def _mention(path: str, names: Iterable[str]) -> re.Pattern[str]:
    either, file = "|".join(map(re.escape, names)), re.escape(posixpath.basename(path))
    # "A link to the contact page" says where the link leads, not where it goes.
    return re.compile(
        r"(?i)(?<!link to )(?<!link to the )(?<!button to )(?<!button to the )"
        r"\b(?<!the )(?:(?:on|in|of|from|to|for) )?(?:(?:the|our|my) )?"
        rf"(?:(?:{either}) ?page(?:['’]s)?|(?<![\w/.-]){file}|^(?:{either})(?=:))\b"
        r"(?! (?:link|button))"
    )


def _called(said: set[str], names: dict[str, set[str]]) -> list[str]:
    """By a word of its name, else by another name for its topic: "fees" for Prices."""
    telling = said - (idle_words() - {"about", "this"}) - {"page"}
    alike = {word for each in telling for name in same_topic([each]) for word in name}
    for words in (telling, alike - idle_words()):
        if found := [p for p in names if any(words.intersection(stems(n)) for n in names[p])]:
            return found
    return []


def _without(edit: Edit, mentions: list[re.Pattern[str]]) -> Edit:
    fields = {name: getattr(edit, name, "") for name in ("words", "part", "anchor")}
    for mention in mentions:
        fields = {name: mention.sub("", words).strip(" ,") for name, words in fields.items()}
    if isinstance(edit, Restyle | RemovePart):
        fields["part"] = fields["part"] or WHOLE_PAGE
    return edit.model_copy(update={name: fields[name] for name in fields if hasattr(edit, name)})


def _where_it_is(site: drafts.Page, labels: dict[str, str], edit: Edit) -> str:
    """The page in view, unless only another has what the edit speaks of."""
    part = "" if isinstance(edit, AddPart) else edit.part
    anchor, old, fact, price = (getattr(edit, n, "") for n in ("anchor", "old", "fact", "price"))
    if IT in (part, anchor):
        return site.path
    paths = [*dict.fromkeys([site.path, *labels])][:MOST_PAGES_AT_ONCE]
    outlines: dict[str, Outline] = {}
    if type(edit) is Edit or isinstance(edit, SetWords | AddPart | RemovePart):
        outlines = {path: Outline(Page(site.at(path).html)) for path in paths}
        scores = {
            path: _suiting(Glance(outline), labels[path], edit)
            for path, outline in outlines.items()
        }
        heading = edit.told[0].label if isinstance(edit, StateFacts) and edit.told[0].name else ""
        named = _called(set(stems(anchor or heading)), {path: {labels[path]} for path in paths})
        if any(scores.values()) and (not anchor or named or isinstance(edit, RemovePart)):
            return max(named or scores, key=lambda path: scores[path])
    for phrase in filter(None, [old, anchor, part, fact, price and "prices"]):
        for path in paths:
            if path not in outlines:
                outlines[path] = Outline(Page(site.at(path).html))
            if _has(outlines[path], phrase, as_written=phrase is old):
                return path
    contact = _called({"contact"}, {path: {label} for path, label in labels.items()})
    return contact[0] if fact and contact else site.path


def _suiting(page: Glance, label: str, edit: Edit) -> int:
    if isinstance(edit, RemovePart):
        return page.giving(edit.words).row_called(edit.part) is not None
    wishes = page.giving(edit.words).unless_unclear(edit.meant(page))
    return max((belonging(page.outline, label, wish) for wish in wishes), default=0)


def _has(outline: Outline, phrase: str, *, as_written: bool) -> bool:
    """Every page's menu has a link named "Gallery", but only one has the gallery."""
    if as_written:
        return Glance(outline).says(phrase.strip("\"“”'"))
    is_of_the_menu = not {"link", "nav", "navigation", "navbar", "bar"}.isdisjoint(stems(phrase))
    found = (node for target in find(outline, phrase) for node in target.nodes)
    return any(is_of_the_menu or not outline.is_in(node, "nav") for node in found)
