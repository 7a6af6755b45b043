"""One more link, button or field, as a copy of the one that it goes beside."""

import re
from html import escape

from bot.core.reply import excerpt
from bot.core.translation import _
from bot.pages import labels
from bot.pages.compose.section import unique_id
from bot.pages.edit.job import Change, Job
from bot.pages.edit.links import address_of
from bot.pages.edit.structure import AFTER, BEFORE, START, with_its_label
from bot.pages.edit.text_search import rewritten, text_span
from bot.pages.lexicon import words_of
from bot.pages.outline import Outline
from bot.pages.page import Page
from bot.pages.source import Node, Source, Splice, outermost
from bot.pages.target import Target, find, together

_A_LABEL = 6  # words
_CONTROLS = ("a", "button")
_OF_ITS_STATE = re.compile(r"(?:is-)?(?:active|current|selected|disabled)")
_FIELD = re.compile(
    r"(?i)(?:(?:an?|another|one more) )?(?P<name>.*?) ?\b(?:box|field)"
    r"(?: for (?:the |their )?(?P<purpose>.+))?"
)
_TYPED_IN = "input:is(:not([type]), [type=text], [type=email], [type=tel], [type=number])"
_TYPES = {"tel": "phone|mobile", "email": "e-?mail", "date": r"\bdate\b"}
_THING = re.compile(
    r"(?i)(?:(?:an?|another|one more)\b ?)?(?P<name>.*?) ?"
    r"(?:\b(?P<kind>link|button|tab|tag|item|option|entry)\b)?(?: to (?P<link>\S+))?"
)


def links_at(outline: Outline, place: Target) -> list[Node]:
    """The entry that is named, or all those of a named list, if each is one link or button."""
    units = [_entry(outline, node) for node in place.nodes]
    if not all(units):
        heading = next((n for n in place.nodes[0].lineage() if n in outline.levels), None)
        nodes = outline.headed_by(heading).nodes if heading and not place.role else place.nodes
        bullets = [node for top in nodes for node in top.walk() if node.tag == "li"]
        units = [_entry(outline, node) for node in bullets]
    return [unit for unit in units if unit] if all(units) else []


def add_beside(job: Job) -> Change | None:
    """None unless the new thing is a label, and its place is among such things."""
    wish, source, thing = job.wish, job.page.source, _THING.fullmatch(job.wish.other)
    label = wish.value or (thing["name"] if thing and thing["link"] else "")
    if not (thing and wish.where and 0 < len(label.split()) <= _A_LABEL):
        return None
    if wish.value and thing["name"] and not thing["kind"]:
        return None
    each = find(job.outline, wish.where)
    is_in_each_menu = each[1:] and all(job.outline.is_in(one.nodes[0], "nav") for one in each)
    is_in_each_menu = is_in_each_menu and len({one.label for one in each}) == 1
    place = together(each, each[0].label) if is_in_each_menu else job.target()
    units = [] if place.is_page else links_at(job.outline, place)
    is_a_button = (thing["kind"] or "").lower() == "button"
    units = [n for n in units if job.outline.within("button", [n]) or not is_a_button]
    is_beside = AFTER.fullmatch(wish.detail) or BEFORE.fullmatch(wish.detail)
    is_named = all(_entry(job.outline, node) for node in place.nodes)
    if not units or (is_beside and not is_named) or (not is_beside and not thing["link"]):
        return None
    if not (thing["kind"] or units[-1].tag == "li" or job.outline.is_in(units[-1], "nav")):
        return None  # A line of text may go under a button.
    is_first = BEFORE.fullmatch(wish.detail) or START.match(wish.detail)
    ends = {unit.parent: unit for unit in job.in_source(units)[:: -1 if is_first else 1]}
    models = [*ends.values()] if is_in_each_menu else [units[0 if is_first else -1]]
    link = address_of(job, thing["link"] or "#")
    insert = source.insert_before if is_first else source.insert_after
    where = labels.located(wish.detail, place.label)
    summary = _("added “{text}”", text=excerpt(label))
    splices = [insert(model, _copy(source, model, label, link)) for model in models]
    return Change(splices, f"{summary} {where}", says=label)


def _copy(source: Source, model: Node, label: str, link: str) -> str:
    edits = rewritten(source, text_span(source, model), label)
    for node in model.walk():
        edits += [s for name in ("id", "aria-current") for s in source.drop_attribute(node, name)]
        own = [name for name in node.classes if not _OF_ITS_STATE.fullmatch(name)]
        edits += [source.set_attribute(node, "class", " ".join(own))] if own != node.classes else []
        edits += [source.set_attribute(node, "href", link)] if node.tag == "a" else []
    return source.excerpt(model, edits)


def add_field(job: Job) -> Change | None:
    """None unless the new thing is a box to type in, on a page that has such boxes."""
    wish, source, thing = job.wish, job.page.source, _FIELD.fullmatch(job.wish.other)
    name = thing and (wish.value or thing["name"] or thing["purpose"] or "").capitalize()
    fields = [n for n in source.select(_TYPED_IN) if job.page.shows(n) and n.written]
    anchors = find(job.outline, f"{wish.where.removesuffix(' one')} field") if wish.where else []
    anchors = (
        anchors
        if anchors and anchors[0].role == "input" and "form" not in wish.where
        else find(job.outline, wish.where)
    )
    places = [n for each in anchors if not each.is_page for n in each.nodes]
    named = [n for n in fields if any(with_its_label(job.page, n).holds(p) for p in places)]
    inside = [field for field in fields if any(place.holds(field) for place in places)]
    is_for_a_form = named or re.search(r"(?i)\b(?:form|field)\b", wish.gist)
    if not (name and fields and is_for_a_form):
        return None
    field = (named or inside or fields)[-1]
    model, key = (
        with_its_label(job.page, field),
        unique_id("-".join(words_of(name)), {n.get("id") for n in source.nodes}),
    )
    kind = next((kind for kind, cue in _TYPES.items() if re.search(cue, name, re.I)), "text")
    label = next((node for node in model.walk() if node.tag == "label"), None)
    own = {"type": kind, "id": key, "name": key, "aria-label": name, "class": field.get("class")}
    own |= {"placeholder": name} if field.get("placeholder") or not label else {}
    markup = "<input " + " ".join(f'{k}="{escape(v)}"' for k, v in own.items() if v) + ">"
    edits = [Splice(field.start, field.end, markup)]
    if label and not label.holds(field):
        edits += [source.set_attribute(label, "for", key)]
    edits += rewritten(source, text_span(source, label), name) if label else []
    # Its icon and its warnings were about the other field.
    kept = {*field.lineage(), *((*label.lineage(), *label.walk()) if label else ())}
    edits += [source.remove([n]) for n in outermost(n for n in model.walk() if n not in kept)]
    insert = (
        source.insert_before if named and BEFORE.fullmatch(wish.detail) else source.insert_after
    )

    def is_there(after: Page) -> bool:
        return any(n.get("id") == key and after.shows(n) for n in after.source.select("input"))

    summary = _("added “{text}”", text=excerpt(name))
    where = labels.located("in", labels.called("form"))
    return Change(
        [insert(model, source.excerpt(model, edits))], f"{summary} {where}", shows=is_there
    )


def _entry(outline: Outline, node: Node) -> Node | None:
    """The link or button that it is, with its bullet, if that holds nothing else."""
    text = outline.source.text(node)
    same = [n for n in (*node.lineage(), *node.walk()) if outline.source.text(n) == text]
    control = next((n for n in same if n.tag in _CONTROLS), None)
    if not (control and 0 < len(text.split()) <= _A_LABEL):
        return None
    return next((n for n in same if n.tag == "li"), control)
