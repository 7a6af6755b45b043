"""Rows of a name with its price or date: found, matched by name, added and sorted."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from decimal import Decimal
from difflib import SequenceMatcher
from html import escape

from bot.core.reply import excerpt, listed
from bot.core.translation import N_, _, speaking
from bot.pages.compose.section import Item, capitalised, design_named, section
from bot.pages.edit import made_up, sections
from bot.pages.edit.errors import EditError
from bot.pages.edit.items import among, copy_of, slots_of
from bot.pages.edit.job import Change, Job
from bot.pages.edit.stated import Stated, regions_of, stated
from bot.pages.edit.text_search import Span
from bot.pages.edit.wording import swapped
from bot.pages.facts import Kind, has_a_date
from bot.pages.lexicon import idle_words, stems
from bot.pages.outline import Outline
from bot.pages.prices import AMOUNT, FREE, sign_of, written
from bot.pages.source import Excerpt, Node, Splice
from bot.pages.target import Target, section_target

_NO_NAME = {"price", "cost", "date", "row", "one", "actually", "wrong", "sorry", "gone", "moved"}
_MAY_BE_SOLD = {"whole", "extra", "little", "out", "colour", "hair", "paint", "style", "back"}
_KINDS_OF_PRICE = {"fee", "rate", "charge", "ticket", "subscription", "sub", "membership", "tier"}
_AROUND_A_NAME = " \t\r\n\0\1\2.,:–—-…·|(@"
_A_SLIP = 0.85


@dataclass(frozen=True)
class Row:
    name: str
    value: Stated
    nodes: tuple[Node, ...] = ()
    """None when it is only part of a sentence."""


def rows_on(outline: Outline, kind: Kind, *, with_weekdays: bool = False) -> list[Row]:
    source = outline.source
    values = [each for each in stated(outline.page, kind) if not _is_struck(each.node)]
    if kind is Kind.DATE and not with_weekdays:
        values = [each for each in values if re.search(r"\d", each.fact.text)]
    held = Counter(above for each in values for above in each.node.lineage())
    rows, after = [], 0
    for each in values:
        nodes = _row_around(outline, each, held)
        start = nodes[0].start if nodes else max(after, each.block.start)
        name = source.read(start, each.span[0])[-60:]
        if nodes and (span := _name_in(outline, nodes, each)):
            name = source.read(*span)
        rows.append(Row(name, each, nodes))
        after = each.span[1]
    return rows


def name_words(name: str) -> set[str]:
    return set(stems(name)) - (idle_words() - _MAY_BE_SOLD) - _NO_NAME


def resembling(rows: list[Row], name: str) -> tuple[list[Row], bool]:
    """The rows that a name may mean, and whether it says no more than their own names do."""
    wanted, named = name_words(name), [(row, name_words(row.name)) for row in rows]
    joined = "".join(sorted(wanted))

    def is_a_slip(own: set[str]) -> bool:
        spelt = "".join(sorted(own))
        same_numbers = re.findall(r"\d+", spelt) == re.findall(r"\d+", joined)
        return same_numbers and SequenceMatcher(None, spelt, joined).ratio() >= _A_SLIP

    for fits in (wanted.__eq__, wanted.issubset, is_a_slip):
        if wanted and (found := [row for row, own in named if fits(own)]):
            return found, True
    core = wanted - _KINDS_OF_PRICE  # "The social subscription" is that of a social member.
    if core and core != wanted and (found := [row for row, own in named if core <= own]):
        return found, True
    return [row for row, own in named if own and own < wanted], False


def named_in_full(rows: list[Row], said: str) -> Row | None:
    """The one row whose whole name is said, other than as part of a longer name."""
    words, names = (
        f" {' '.join(stems(said))} ",
        {row: f" {' '.join(stems(row.name))} " for row in rows},
    )
    there = [row for row in rows if row.nodes and name_words(row.name) and names[row] in words]
    whole = [r for r in there if not any(names[r] in names[o] for o in there if o is not r)]
    before = words.partition(names[whole[0]])[0].split()[-1:] if len(whole) == 1 else None
    return None if before is None or name_words(" ".join(before)) else whole[0]


def add_rows(job: Job) -> Change:
    """The wish has a line for each. One whose name is there already gets its new value."""
    wish = job.wish
    kind = Kind.DATE if has_a_date(wish.value) else Kind.PRICE
    there, items, splices, changed = rows_on(job.outline, kind), [], [], []
    like = next(
        (r.value.fact.text for r in there if not r.value.sample and r.value.fact.text != FREE), ""
    )
    like = like or sign_of([*regions_of(job), ""][0]) or wish.value
    place = sections.place_named(job)
    for name, value in zip(wish.other.split("\n"), wish.value.split("\n"), strict=True):
        name = name.removesuffix(" of")  # "a family rate of £60"
        item = Item(capitalised(name), aside=written(value, like) if kind is Kind.PRICE else value)
        twins = [row for row in there if name_words(row.name) == name_words(name) and row.nodes]
        if (
            len(twins) == 1
            and (not place or twins[0].value.is_in(place.nodes))
            and not is_made_up(twins[0])
        ):
            splices += swapped(job, twins[0].value.span, item.aside)
            changed.append(item)
        else:
            items.append(item)
    new, remark = _inserted(job, items, kind, there) if items else ([], "")
    done = [
        _(verb, things=listed([f"{excerpt(each.title, 40)} ({each.aside})" for each in some]))
        for verb, some in ((N_("added {things}"), items), (N_("updated {things}"), changed))
        if some
    ]
    says = items[-1].title if items else changed[-1].aside
    summary = _("{done}, and {more}", done=done[0], more=done[1]) if done[1:] else done[0]
    return Change([*splices, *new], summary, remark=remark, says=says)


def add_row(job: Job, name: str, value: str) -> Change:
    if re.search(r"(?i)\bshould be\b", job.wish.gist) and not sections.is_composed(job):
        raise EditError(_("I couldn't find “{text}” on the page.", text=excerpt(name, 40)))
    wish = replace(job.wish, where="", detail="", value=value, other=name)
    return add_rows(replace(job, wish=wish))


def sort_rows(job: Job) -> Change:
    source, wish = job.page.source, job.wish
    rows = _list_meant(job, rows_on(job.outline, Kind.PRICE))
    if len(rows) < 2:
        raise EditError(_("I found no price list to sort."))

    def key(row: Row) -> tuple[Decimal, str]:
        digits = re.sub(r"[.,](?=\d{3})", "", [*re.findall(AMOUNT, row.value.fact.text), "0"][0])
        amount = Decimal(re.findall(r"\d+(?:\.\d+)?", digits.replace(",", "."))[0])
        return (amount, "") if wish.detail == "price" else (Decimal(0), row.name.casefold())

    markups = [
        source.html[row.nodes[0].start : row.nodes[-1].end]
        for row in sorted(rows, key=key, reverse=wish.amount < 0)
    ]
    splices = [
        Splice(r.nodes[0].start, r.nodes[-1].end, m) for r, m in zip(rows, markups, strict=True)
    ]
    summary = (
        _("sorted the list by price") if wish.detail == "price" else _("sorted the list by name")
    )
    return Change(splices, summary, keeps_words=True)


def _is_struck(node: Node) -> bool:
    """The price before a sale."""
    marks = r"line-through|strike|\b(?:old|was)\b"
    return node.tag in ("s", "del", "strike") or bool(
        re.search(marks, node.get("class") + node.get("style"))
    )


def is_made_up(row: Row) -> bool:
    """The model named it, and the person has changed neither its name nor its price."""
    return bool(row.value.sample and row.nodes and row.nodes[0].get("data-sample") == row.name)


def _row_around(outline: Outline, value: Stated, held: Counter[Node]) -> tuple[Node, ...]:
    own = [node for node in value.node.lineage() if held[node] == 1 and node.index > 0]
    if value.block not in own:
        return ()
    if item := next((n for n in own if n.tag in ("li", "tr") or outline.item_of(n) is n), None):
        return (item,)
    top = own[-1]
    if top.tag == "td" and top.parent:
        return (top.parent,)  # It has a price for each size.
    peers = [node for node in (top.parent.children[:20] if top.parent else ()) if held[node]]
    if top.tag in ("div", "article", "p") and sum(n.classes == top.classes for n in peers) > 1:
        return (top,)
    if top.tag == "dd" or value.block.tag == "dd":
        siblings = value.block.parent.children if value.block.parent else []
        return tuple(siblings[: siblings.index(value.block) + 1][-2:]) if siblings else ()
    return next(
        ((node,) for node in own if node.holds(value.block) and _name_in(outline, (node,), value)),
        (),
    )


def _name_in(outline: Outline, nodes: tuple[Node, ...], value: Stated) -> Span | None:
    """Its heading, else its first words."""
    source, (start, end) = outline.source, value.span
    worded = sorted(outline.page.worded_in(nodes), key=lambda node: node not in outline.levels)
    for first, last in (span for node in worded for span in source.own_spans(node)):
        sides = [(first, start), (end, last)] if first <= start < last else [(first, last)]
        for a, b in sides:
            text = source.words[a:b]
            if re.search(r"[^\W\d]{2}", text) and not start <= a < end:
                bare = text.strip(_AROUND_A_NAME.replace("\2", ""))
                return a + text.index(bare), a + text.index(bare) + len(bare)
    return None


def _list_meant(job: Job, rows: list[Row]) -> list[Row]:
    """The rows of the one list that the wish is for; none if it names a part that has no list."""
    lists: dict[Node | None, list[Row]] = {}
    for row in rows:
        if row.nodes and (parent := row.nodes[0].parent) and "facts" not in parent.classes:
            lists.setdefault(parent, []).append(row)
    found = [
        each for each in lists.values() if each[1:] or each[0].nodes[0].tag in ("li", "tr", "dt")
    ]
    if place := sections.place_named(job):
        found = [
            each
            for each in found
            if any(r.value.is_in(place.nodes) or r.nodes[0].holds(place.nodes[0]) for r in each)
        ]
    options = []
    for each in found:
        part = job.outline.section_of(each[0].nodes[0])
        label = section_target(job.outline, part).label if part else f"“{each[0].name}”"
        options.append(Target(each[0].nodes, label))
    return found[options.index(job.choose(options, allow_all=False))] if found else []


def _inserted(
    job: Job, items: list[Item], kind: Kind, there: list[Row]
) -> tuple[list[Splice], str]:
    source = job.page.source
    named = design_named(job.wish.where)  # "Tickets", for a list that is not there yet
    usual = "pricing" if kind is Kind.PRICE else "dates"
    with speaking(job.page.language):
        made = section(named.name if named and named.layout == "prices" else usual)
    made.items = items
    if not (rows := _list_meant(job, there)):
        place = sections.place_named(job) or _about_events(job, kind)
        place = place if place and place.role == "section" else made_up.home_of_rows(job, kind)
        is_its_home = place and made_up.home_of_rows(job, kind) == place
        gone = made_up.giving_way(job, place.nodes) if place and is_its_home else []
        remark = _("That takes the place of what the model made up there.") * bool(gone)
        return [*sections.put_list(job, made, place), *gone], remark
    peers = [row.nodes[-1] for row in rows]
    lead = source.lead_in(rows[0].nodes[0].start)
    if sections.is_composed(job) and peers[0].parent and "prices" in peers[0].parent.classes:
        markup = "\n".join(sections.row_markup(made)).replace("\n", lead)
    else:
        plainest = min(reversed(rows), key=lambda row: len([*row.nodes[-1].walk()]))
        markup = lead.join(_in_the_image_of(job, plainest, item) for item in items)
    samples = [row.nodes[0] for row in rows if is_made_up(row)]
    splices = [among(job, peers, Excerpt(markup)), *sections.without_notes(job, samples)]
    remark = _("That takes the place of the sample rows.") if samples else ""
    return splices + [source.remove([node]) for node in samples], remark


def _about_events(job: Job, kind: Kind) -> Target | None:
    for words in ("events", "dates") if kind is Kind.DATE else ():
        if place := sections.place_named(replace(job, wish=replace(job.wish, where=words))):
            return place
    return None


def _in_the_image_of(job: Job, model: Row, item: Item) -> str:
    """Its buttons stay. Its other words are about something else, so they go."""
    source, name = job.page.source, _name_in(job.outline, model.nodes, model.value)
    if name is None:
        raise EditError(_("I can't tell what a new row there should look like."))
    own = [
        Splice(*name, escape(item.title, quote=False)),
        Splice(*model.value.span, escape(item.aside)),
    ]
    copies = []
    for top in model.nodes:
        edits = [each for each in own if top.start <= each.start < top.end]
        for start, end in slots_of(job, top):
            node = source.node_at(start)
            if any(each.start < end and start < each.end for each in own):
                continue
            if node.tag == "a" or job.outline.is_in(node, "button"):
                words = source.read(start, end).replace(model.name, item.title)
                edits.append(Splice(start, end, escape(words, quote=False)))
            elif node.tag == "td" or any(node.start <= each.start < node.end for each in own):
                edits.append(Splice(start, end))
            else:
                edits.append(source.remove([node]))
        links = (n for n in top.walk() if re.match(r"(?!#|mailto:|tel:).", n.get("href")))
        edits += [source.set_attribute(link, "href", "#") for link in links]
        copies.append(copy_of(job, top, edits))
    return source.lead_in(model.nodes[-1].start).join(copies)
