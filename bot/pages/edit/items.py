"""One more card, row or bullet, made in the image of the last."""

import re
from collections import Counter
from collections.abc import Sequence

from bot.core.reply import excerpt, listed
from bot.core.translation import _, pgettext
from bot.pages.edit import asking
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Change, Job
from bot.pages.edit.sections import STAND_IN, place_named
from bot.pages.edit.structure import AFTER, BEFORE, START
from bot.pages.edit.text_search import Span, rewritten, text_span
from bot.pages.lexicon import idle_words, pattern, says, stems, table, words_of
from bot.pages.prices import written
from bot.pages.source import Excerpt, Node, Splice, everything_in
from bot.pages.target import find, same_topic, section_target

_NAMER = "You write items for a list on a web page. Reply with the new text only, on one line."
_DESCRIBER = "You write one short sentence for each item on a web page."
_ANY_ITEM = frozenset({"item", "row", "card", "bullet", "entry"})
_ARTICLE = re.compile(
    r"(?i)^(?:an? |the |some )?(?:(?:new )?(?:item|entry|row|card|bullet)(?: point|"
    r" for| called)* )?"
)
_A_DUMMY = re.compile(r"placehold|dummyimage")
_NO_PRICE = "\ue001"
_UNKNOWN = "…"
_A_SENTENCE = 6


def list_for(job: Job) -> list[Node]:
    """The items that the new thing belongs among; none if it is not an item."""
    outline, wish = job.outline, job.wish
    is_prose = says("new_prose", wish.other) and not re.search(r"(?i)quote|item", wish.other)
    if (
        wish.value
        and wish.where
        and not (is_prose or "button" in wish.other)
        and (links := _menu_links(job))
    ):
        return links
    if is_prose or re.search(r"(?i)\b(?:button|link|heading|title)\b", wish.other):
        return []
    if (target := job.target()).is_page:
        items = _likeliest_items(job)
        if not items and (cards := [n for n in outline.role("card") if _is_called(job, n)])[1:]:
            return [card for card in cards if card.parent is cards[-1].parent]
    else:
        beside = AFTER.fullmatch(wish.detail) or BEFORE.fullmatch(wish.detail)
        nodes, bullets = target.nodes, [n for n in everything_in(target.nodes) if n.tag == "li"]
        is_a_card = nodes == (outline.item_of(nodes[0]),) and nodes[0].tag != "li"
        if is_a_card and bullets and not beside:
            return [node for node in bullets if node.parent is bullets[-1].parent]
        heading = next((n for n in nodes[0].lineage() if n in outline.levels), None)
        nodes = (
            outline.headed_by(heading).nodes
            if heading and not beside and not target.role
            else nodes
        )
        items = [] if beside and target.role != "item" else outline.within("item", nodes)
    return [item for item in outline.role("item") if items and item.parent is items[-1].parent]


def _menu_links(job: Job) -> list[Node]:
    """The longest run of them, if the new thing is for the menu."""
    target = job.target()
    if not job.outline.is_in(target.nodes[0], "nav"):
        return []
    nav = next(node for node in target.nodes[0].lineage() if node in job.outline.role("nav"))
    links = [node for node in job.outline.within("link", [nav]) if job.page.source.text(node)]
    units = [n.parent if n.parent and n.parent.tag == "li" else n for n in links]
    units = [node for node in units if len(job.outline.within("link", [node])) == 1]
    runs = Counter(node.parent for node in units).most_common(1)
    return [node for node in units if node.parent is runs[0][0]]


def _shared_out(job: Job, slots: list[Span]) -> dict[Span, str]:
    """The user's own words for each line: "Cook at The Mill, Leeds, 2015 - 2017"."""
    source, value = job.page.source, job.wish.value
    pieces = value.split("\n")
    short = [slot for slot in slots if len(source.read(*slot).split()) < _A_SENTENCE]
    if not pieces[1:] and f'"{value}"' not in job.wish.said:
        pieces = re.split(r", |: | at (?=[A-Z])", value)
        pieces = pieces if len(pieces) <= len(short) + (": " in value) else [value]
    if not pieces[1:]:
        return {}
    given: dict[Span, str] = {}
    for piece in sorted(pieces, key=lambda each: not says("year", each)):
        free = [slot for slot in slots if slot not in given]
        fitting = [s for s in free if says("year", source.read(*s)) == says("year", piece)] or free
        if not fitting:
            return {}
        given[fitting[0]] = piece
    return given


async def add_item(job: Job, peers: Sequence[Node]) -> Change:
    """The user's name goes in as given. The model writes only what else it needs."""
    if (
        peers[1:]
        and job.outline.within("button", peers) == job.outline.within("button", peers[-1:]) != []
    ):
        peers = peers[:-1]  # A plan's list ends in its button.
    source, model = job.page.source, job.in_source(peers)[-1]
    slots = slots_of(job, model)
    name = await _name(job, peers, slots)
    if job.outline.blocks([model]) == [model] and not says("price", source.text(model)):
        slots = [text_span(source, model)]  # Bold or raised words do not make it two texts.
    texts, lacks, marks, given = [], [], [], _shared_out(job, slots)
    name = (
        given[min(given, key=lambda s: says("year", given[s]))]
        if given
        else name.replace("\n", " ")
    )
    for slot in slots:
        old, node = source.read(*slot), source.node_at(slot[0])
        if slot in given:
            text = given[slot]
        elif old_price := pattern("price").search(old):
            text = f"{name} – {_NO_PRICE}" if slot == slots[0] else _NO_PRICE
            marks.append((written("0.00", old_price[0]), "sample" in node.classes))
            lacks.append(pgettext("still missing", "price"))
        elif slot == slots[0]:
            text = name
        elif node.tag == "a" or job.outline.is_in(node, "button"):
            text = old.replace(source.read(*slots[0]), name)
        elif "sample" in node.classes or len(old.split()) < 4 or says("time", old) or given:
            text = old if "sample" in node.classes else _UNKNOWN
            lacks.append(pgettext("still missing", "details"))
        else:
            example = source.read(*slots[0]), excerpt(old, 160)
            role = f"{_DESCRIBER} The page: {job.outline.about}{asking.in_its_language(job)}"
            lines = asking.prompt(role, name, example)
            text = await asking.words(job, lines, 70)
        texts.append(text)
    edits = [
        s for slot, text in zip(slots, texts, strict=True) for s in rewritten(source, slot, text)
    ]
    if job.outline.is_in(model, "nav"):
        place = find(job.outline, f"{name} section")
        href = f"#{place[0].nodes[0].get('id') if place else ''}"
        edits += [source.set_attribute(n, "href", href) for n in model.walk() if n.tag == "a"]
    markup: str = copy_of(job, model, edits + source.drop_attribute(model, "data-sample"))
    for zero, is_marked in marks:
        markup = markup.replace(_NO_PRICE, zero if is_marked else STAND_IN.format(zero), 1)
    arrival = among(job, peers, Excerpt(markup))
    wanted = listed(list(dict.fromkeys(lacks)))
    remark = (
        _("Tell me its {missing}; what is there now is only a stand-in.", missing=wanted)
        if lacks
        else ""
    )
    return Change(
        [arrival],
        _("added “{text}”", text=excerpt(job.wish.value.replace("\n", ", ") if given else name)),
        remark=remark,
        says=name,
    )


def _likeliest_items(job: Job) -> list[Node]:
    """With no place given: the items that are called what the new one is."""
    outline = job.outline
    items = [item for item in outline.role("item") if _is_called(job, item)]
    if parts := dict.fromkeys(filter(None, map(outline.section_of, items))):
        chosen = job.choose([section_target(outline, part) for part in parts], allow_all=False)
        return outline.within("item", chosen.nodes)
    return items


def _is_called(job: Job, item: Node) -> bool:
    """Whether the request's noun is a word for such items: "card", "feature", "testimonial"."""
    outline, part = job.outline, job.outline.section_of(item)
    names = [*outline.names[item][1:], *(outline.names[part.nodes[0]][1:] if part else ())]
    own = [word for name in names for word in name]
    own += stems(job.page.source.text(part.heading)) if part and part.heading else []
    own += stems(outline.name(item))[:1]
    alike = [name[0] for word in own for name in same_topic([word]) if len(name) == 1]
    nouns = (w for w in stems(job.wish.other) if w not in {*idle_words(), "another", "new"})
    return next((noun for noun in nouns if noun not in table("words")["ordinals"]), "") in {
        *own,
        *alike,
        *_ANY_ITEM,
    }


def slots_of(job: Job, item: Node) -> list[Span]:
    """Its pieces of text, less any ornamental number."""
    source = job.page.source
    slots = [
        span
        for node in job.page.worded_in([item])
        for span in source.own_spans(node)
        if node.tag == "td" or not source.read(*span).isdigit()
    ]
    if not slots:
        raise EditError(_("I can't tell what a new item there should look like."))
    return sorted(slots)


async def _name(job: Job, peers: Sequence[Node], slots: list[Span]) -> str:
    source, wish = job.page.source, job.wish
    name = wish.value or _ARTICLE.sub("", wish.other)
    only_a_kind = _is_called(job, peers[0]) and name == re.sub("(?i)^an? ", "", wish.other)
    if not wish.value and (only_a_kind or says("vague_item", wish.other)):
        topic = re.search(r"(?i)\b(?:about|for|on) (.{3,40})$", name)
        is_heading = source.node_at(slots[0][0]) in job.outline.levels
        name = topic[1] if topic and is_heading else await _new_name(job, peers)
    return name.strip()[:1].upper() + name.strip()[1:]


async def _new_name(job: Job, peers: Sequence[Node]) -> str:
    names = [job.outline.name(peer, 90) for peer in peers]
    question = "\n".join(
        [
            f"Page: {job.outline.about}",
            "The list so far:",
            *(f"- {name}" for name in names[-3:]),
            f"Request: {job.wish.said}",
            f"Write one new, different item like these.{asking.in_its_language(job)}",
        ]
    )
    name = (await asking.words(job, asking.prompt(_NAMER, question), 60)).lstrip("-•* ")
    longest = max(map(len, names))
    name = re.split(":| - ", name)[0] if longest < 30 else name
    if words_of(name) in map(words_of, names) or len(name) > 4 * max(30, longest):
        raise EditError(_("The model gave me no new item that I could use."))
    return name if names[-1].endswith(".") else name.removesuffix(".")


def copy_of(job: Job, model: Node, edits: list[Splice]) -> Excerpt:
    """Its markup with new words, and without the ids and pictures that are its alone."""
    source = job.page.source
    for node in model.walk():
        is_its_own = node.tag == "img" and not _A_DUMMY.search(node.get("src")[:200])
        edits += [source.remove([node])] if is_its_own else source.drop_attribute(node, "id")
        if not node.children and node.tag != "td" and (number := source.text(node)).isdecimal():
            edits.append(Splice(node.inner_start, node.inner_end, str(int(number) + 1)))
    return source.excerpt(model, edits)


def among(job: Job, peers: Sequence[Node], markup: str) -> Splice:
    source, place = job.page.source, job.wish.detail
    anchor = place_named(job)
    named = next((node for node in peers if anchor and node.holds(anchor.nodes[0])), None)
    if START.match(place) or (named and BEFORE.fullmatch(place)):
        return source.insert_before(named or peers[0], markup)
    return source.insert_after(named or peers[-1], markup)
