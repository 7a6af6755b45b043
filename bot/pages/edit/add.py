"""Adding to a page: the user's own words, one more item, a written paragraph or a section."""

import re
from dataclasses import replace
from html import escape

from bot.core.reply import excerpt
from bot.core.translation import N_, _
from bot.pages import labels
from bot.pages.contacts import link_of
from bot.pages.edit import asking, items, made_up, neighbours, rewrite, wording
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import IT, Change, Job
from bot.pages.edit.reword import add_emoji
from bot.pages.edit.script import script
from bot.pages.edit.sections import add_section
from bot.pages.edit.stated import kind_called, regions_of
from bot.pages.edit.structure import AFTER, START, placed
from bot.pages.edit.widgets import button_class
from bot.pages.facts import CONTACT, Kind, claims_in, facts_in
from bot.pages.lexicon import pattern, says
from bot.pages.source import Splice
from bot.pages.target import Target, find, names_a_topic, section_target

_WRITER = "You write for a web page. Reply with one or two short sentences of plain text only."
_EXAMPLE = (
    "Page: Our shop\nWrite a note that thanks our customers.",
    "Thank you for shopping with us. We hope to see you again soon!",
)
_CONTACT = (*CONTACT, Kind.ADDRESS)
_CONTROL = re.compile(r"(?i)^(?:an? |another )?(.*?)\s{0,9}\b(button|link)\b(?: to (.+))?")
_DESCRIBED = re.compile(r"(?i)(?:an?|another|one|some|more|my|our|the)\b")
_OF_THE_FRAME = r"(?i)subtitle|tagline|slogan|intro|©|copyright"
_AS_A_LINE = N_("⚠️ Not confirmed: I found nothing like it to copy, so it is a plain line.")
_LONGEST_MATERIAL = 600


async def add(job: Job) -> Change:
    job = _with_material(job)
    thing = job.wish.other
    if not job.wish.value:
        _refuse_what_needs_more(job)
        if re.search(r"(?i)\bemojis?\b", thing):
            return await add_emoji(job)
    if says("new_section", thing):
        return await add_section(job)
    if line := _line_that_it_replaces(job):
        wish = replace(job.wish, kind="set_text", where=IT, detail="")
        return wording.set_text(replace(job, wish=wish, last=line))
    if beside := neighbours.add_field(job) or neighbours.add_beside(job):
        return beside
    if peers := items.list_for(job):
        return await items.add_item(job, peers)
    if given := _control(job):
        return _insert(job, *given)
    if given := _given_text(job):
        is_more_than_words = says("a_sort_of_thing", thing) and not says("plain_words", thing)
        return replace(_insert(job, *given), remark=_(_AS_A_LINE) if is_more_than_words else "")
    if says("new_prose", thing):
        text = await _written(job)
        return _insert(job, f"<p>{escape(text, quote=False)}</p>", text)
    if names_a_topic(thing):
        return await add_section(job)
    is_active = job.page.source.scripts or says("new_control", thing)
    return await (script(job) if is_active else rewrite.new_fragment(job))


def _line_that_it_replaces(job: Job) -> Target | None:
    """ "Under the title it should say …" is about the line there, as is any text for a dummy's."""
    wish, outline = job.wish, job.outline
    is_bare = wish.value and wish.where and not (wish.other or says("one_more", wish.gist))
    if not (is_bare and AFTER.fullmatch(wish.detail)):
        return None
    anchor = job.target()
    mark = anchor.heading or anchor.nodes[0]
    line = next((node for node in outline.all_blocks if node.start >= mark.end), None)
    if not (line and mark in outline.levels and mark.parent and mark.parent.holds(line)):
        return None
    is_meant = line in outline.role("filler") or re.search(
        r"(?i)\bshould (?:say|read|be)\b", wish.gist
    )
    return (
        Target((line,), f"“{outline.name(line)}”")
        if is_meant and not outline.is_in(line, "button")
        else None
    )


async def _written(job: Job) -> str:
    thing = job.wish.other
    order = f"Page: {job.outline.about}\nWrite {thing}.{asking.in_its_language(job)}"
    lines = asking.prompt(_WRITER, order, _EXAMPLE)
    text = await asking.words(job, lines, 110)
    if claims := claims_in(text):  # Even a price that was given ends up on the wrong thing.
        raise EditError(
            _("The model wrote “{text}”. Give me such words in quotes to add.", text=claims[0])
        )
    # A model may describe the paragraph in place of writing it.
    kind = pattern("new_prose").search(thing)
    if kind and re.match(rf"(?i)(?:an?|this|the) (?:\w+ ){{0,2}}{kind[0]}\b", text):
        raise EditError(_("The model only repeated the request."))
    return text


def _refuse_what_needs_more(job: Job) -> None:
    thing = job.wish.other
    if re.search(r"(?i)\b(?:photo|picture|image|pic|logo)s?(?:$| of\b)", thing):
        raise EditError(_("Send me the photo, with a caption that says where it goes."))
    there = [] if _DESCRIBED.match(thing) or job.wish.where else find(job.outline, thing)
    if there and there[0].role == "section":
        raise EditError(
            _("The page already has {part}. Tell me what to put in it.", part=there[0].label)
        )


def _with_material(job: Job) -> Job:
    """In "put that address in the footer", the words come from the last answer."""
    thing, text = job.wish.other.lower(), job.material
    if job.wish.value or not re.fullmatch(r"(?:that|this|those|it)(?: \w+){0,2}", thing):
        return job
    if (kind := Kind.WEB if thing.endswith("link") else kind_called(thing)) in _CONTACT:
        text = next((fact.text for fact in facts_in(text[:4000]) if fact.kind is kind), "")
    if not 0 < len(text) <= _LONGEST_MATERIAL:
        raise EditError(
            _("I'm not sure what “{text}” is. Put the words in quotes for me to add.", text=thing)
        )
    return replace(job, wish=replace(job.wish, other="text", value=text))


def _contact(job: Job) -> tuple[str, str]:
    """An address of any kind that the request gives, and where it leads."""
    given = facts_in(f"{job.wish.value} {job.wish.other}")
    found = [fact for fact in given if fact.kind in _CONTACT]
    fact = next((each for each in found if each.kind is Kind.WHATSAPP), found[0] if found else None)
    return (fact.text, link_of(fact, regions_of(job))) if fact else ("", "")


def _control(job: Job) -> tuple[str, str] | None:
    """Markup and label for a link or button, if the request says what it reads or leads to."""
    if not (match := _CONTROL.search(job.wish.other)):
        return None
    called, kind, leads_to = match[1], match[2].lower(), match[3] or ""
    (contact, href), part = _contact(job), find(job.outline, leads_to or called or job.wish.value)
    if not (job.wish.value or contact or (leads_to and part)):
        return None
    href = href or f"#{part[0].nodes[0].get('id') if part else ''}"
    name = re.sub(r"(?i)^(?:my|our|the)\b ?", "", called or contact or leads_to)
    label = job.wish.value or (name if name == contact else name.capitalize()) or contact
    looks, inner = button_class(job.outline) if kind == "button" else "", escape(label, quote=False)
    if kind == "button" and not looks:
        inner = f'<button type="button">{inner}</button>'
    return f'<p><a{looks} href="{escape(href)}">{inner}</a></p>', label


def _given_text(job: Job) -> tuple[str, str] | None:
    """Markup and text for words that the user gave."""
    thing, text, (contact, href) = job.wish.other, job.wish.value, _contact(job)
    if re.search(r"(?i)\b(?:divider|separator|horizontal (?:line|rule))\b", thing):
        return "<hr>", ""
    if not text and contact:
        text = contact
    if not text and job.wish.where and not _DESCRIBED.match(thing) and not names_a_topic(thing):
        text = thing  # "put Free delivery in the footer"
    if not text:
        return None
    inner = escape(text, quote=False).replace("\n", "<br>\n")
    if href:
        inner = inner.replace(escape(contact), f'<a href="{escape(href)}">{escape(contact)}</a>')
    named = re.search(r"(?i)\b(?:(?:sub)?heading|(footer))\b", thing)
    tag = "p" if not named else "footer" if named[1] else "h2"
    return f"<{tag}>{inner}</{tag}>", text


def _insert(job: Job, markup: str, text: str) -> Change:
    anchor = job.target()
    summary = _("added “{text}”", text=excerpt(text)) if text else _("added a divider")
    is_loose = anchor.is_page and markup.startswith("<p>") and "<a" not in markup
    is_loose = is_loose and not (job.wish.detail or re.search(_OF_THE_FRAME, job.wish.gist))
    if is_loose and (home := made_up.home_of_words(job, text)):
        gone = made_up.giving_way(job, home.nodes, only_samples=True)
        return Change([placed(job, markup, "in", home), *gone], summary, says=text)
    if anchor.is_page:
        return Change([_in_the_usual_place(job, markup)], summary, says=text)
    line = anchor.nodes[-1]
    if job.wish.detail == "at the end of" and line.tag == "p" and markup.startswith("<p>"):
        more = Splice(line.inner_end, line.inner_end, f" {markup[3:-4]}")
        where = labels.located(job.wish.detail, anchor.label)
        return Change([more], f"{summary} {where}", says=text)
    if line.tag == "p" and line.classes and anchor.role == "paragraph":
        markup = markup.replace("<p>", f'<p class="{escape(line.get("class"))}">', 1)
    # Below a whole band is between two bands, where a bare paragraph would have no margins.
    is_band = anchor.role in ("section", "header", "hero", "footer")
    place = "in" if is_band and AFTER.fullmatch(job.wish.detail) else job.wish.detail
    arrival = placed(job, markup, place, anchor)
    where = labels.located(job.wish.detail, anchor.label)
    return Change([arrival], f"{summary} {where}", says=text)


def _in_the_usual_place(job: Job, markup: str) -> Splice:
    outline, source, wish = job.outline, job.page.source, job.wish
    title, footer = outline.first("title"), outline.first("footer")
    if title and re.search(r"(?i)subtitle|tagline|slogan|intro", wish.other):
        return source.insert_after(title, markup)
    if title and START.match(wish.detail):
        return source.insert_before(title, markup)
    if footer and (wish.detail or re.search("(?i)©|copyright", wish.said)):
        return placed(job, markup, "in", Target((footer,), "the footer"))
    if outline.sections and not markup.startswith("<footer"):
        return placed(job, markup, "in", section_target(outline, outline.sections[-1]))
    # An app often lives in one box, with its title.
    is_boxed = title and outline.first("hero") is title
    return source.append(
        title.parent if is_boxed and title and title.parent else source.body, markup
    )
