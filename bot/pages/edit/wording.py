"""Putting the user's own words into the page, and taking words out."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from html import escape

from bot.core.reply import excerpt, listed
from bot.core.translation import N_, _, ngettext
from bot.pages import labels
from bot.pages.contacts import link_of
from bot.pages.edit import restating
from bot.pages.edit.errors import EditError, NotFound, Unseen
from bot.pages.edit.job import IT, Change, Job
from bot.pages.edit.sections import without_notes
from bot.pages.edit.text_search import Span, occurrences, rewritten, text_span
from bot.pages.facts import CONTACT, facts_in
from bot.pages.lexicon import first_group, pattern, says, stems
from bot.pages.outline import FACTS
from bot.pages.source import Node, Source, Splice
from bot.pages.target import Target, find, mentioned, together

_MOST_TO_TELL_APART, _A_SENTENCE = 200, 7
_OWNER = re.compile(r"©[\s\0\2]*(?:\d{4},?\s+)?([^\W\d][^\d.|·\1]*?)(?=\s*(?:[\d.|·\1]|$))")
_JOINT_BEFORE = re.compile(r"\s*[,·|•–—-]\x02*\s+$")
_JOINT_AFTER = re.compile(r"\s*[,·|•–—-]\x02*\s+")
_IN_A_POPUP = N_("That is in a pop-up, so the picture doesn't show it.")


def replace_text(job: Job) -> Change:
    """Every occurrence of some words; a number that occurs twice is asked about."""
    source, old, new = job.page.source, job.wish.other, job.wish.value
    if not (everywhere := occurrences(source, old)):
        raise EditError(_("I couldn't find “{text}” on the page.", text=excerpt(old)))
    spans, remark = _meant(job, everywhere)
    if pattern("price").fullmatch(old) or re.fullmatch(r"\d{1,3}", old):
        spans = chosen(job, spans)
    splices = [one for span in spans for one in _line_by_line(job, span)]
    if spans == everywhere:
        splices += _in_tab_title(source, old, new)
    target = holding(source, spans, f"“{excerpt(new, 30)}”")
    summary = _in_places(
        _("changed {old} to {new}", old=f"“{excerpt(old)}”", new=f"“{excerpt(new)}”"), spans
    )
    if target is None:  # a label in a script or an attribute, which may only show later
        return Change(splices, summary, shows=lambda _page: True)
    if all(job.outline.is_in(node, "popup") for node in target.nodes):
        return Change(splices, summary, target, _(_IN_A_POPUP), shows=lambda _page: True)
    shown = _names_in(new)[0] if any(_labels_for(job, span) for span in spans) else new
    return Change(splices, summary, target, remark, says=shown)


def _names_in(text: str) -> list[str]:
    return [name.strip('"“”') for name in re.split(r",? and |, ", text)]


def _labels_for(job: Job, span: Span) -> list[tuple[Node, str]]:
    """Words that run through several labels give way to as many names."""
    if len(names := _names_in(job.wish.value)) < 2:
        return []
    lines = [n for n in job.outline.all_blocks if n.start < span[1] and span[0] < n.inner_end]
    return [*zip(lines, names, strict=True)] if len(lines) == len(names) else []


def _line_by_line(job: Job, span: Span) -> list[Splice]:
    pairs = [(text_span(job.page.source, line), name) for line, name in _labels_for(job, span)]
    return [
        one for pair in pairs or [(span, _cased_like(job, span))] for one in swapped(job, *pair)
    ]


def set_text(job: Job) -> Change:
    source, new = job.page.source, job.wish.value
    each = find(job.outline, job.wish.where) if job.wish.where not in ("", IT) else []
    is_one_each = len(each) == len(_names_in(new)) > 1 and job.wish.where.endswith("s")
    target = together(each, job.wish.where) if is_one_each else job.target()
    if target.is_page or target.role in ("header", "hero"):
        target = job.find("name" if job.wish.where not in ("", IT) and target.is_page else "title")
    if (field := job.in_source(target.nodes)[0]).tag == "input":
        splices = [
            source.set_attribute(field, "value" if target.role == "button" else "placeholder", new)
        ]
        summary = _("set {part} to {new}", part=target.label, new=f"“{excerpt(new)}”")
        return Change(splices, summary, target, shows=lambda _page: True)
    if target.role == "name" and (owner := _owner_in(source, target.nodes[0])):
        return _in_place_of(job, [owner], new)
    names = _names_in(new)
    if len(names) == len(target.nodes) > 1 and target.role != "section":  # a name for each
        headings = (job.outline.within("heading", [node]) for node in target.nodes)
        blocks = [(own or [node])[0] for own, node in zip(headings, target.nodes, strict=True)]
    else:
        blocks = list(_texts_of(job, target))
        names = [new] * len(blocks)
    pairs = zip(job.in_source(blocks), names, strict=True)
    splices = [one for node, name in pairs for one in retitled(job, node, name)]
    old = listed([*dict.fromkeys(f"“{excerpt(source.text(node), 40)}”" for node in blocks[:4])])
    now = target if target.role == "button" else replace(target, nodes=tuple(blocks))
    summary = _("changed {old} to {new}", old=old, new=f"“{excerpt(new)}”")
    return Change(splices, summary, now, says=names[-1])


def set_value(job: Job) -> Change:
    """What follows a label, as in "Weight: 35 kg"."""
    source, outline, spans = job.page.source, job.outline, []
    for start, end in _meant(job, occurrences(source, f"{job.wish.other}:", [source.body]))[0]:
        last = text_span(source, outline.block(source.node_at(start)))[1]
        if value := re.compile(r"[^\s\0\1][^\1]*(?<![\s\0])").search(source.words, end, last):
            spans.append(value.span())
    if not spans:
        raise Unseen(_("There is no text in {part} to change.", part=f"“{job.wish.other}”"))
    return _in_place_of(job, chosen(job, spans), job.wish.value)


def set_figure(job: Job) -> Change:
    """The number that a label stands beside: in its own line, else in its small box."""
    source, new = job.page.source, job.wish.value
    try:
        nodes = job.target().nodes
    except NotFound:  # A page's one percentage is "the discount", whatever it calls it.
        if not new.endswith("%"):
            raise
        nodes = (source.body,)
    for scope in (nodes, [job.outline.box_around(nodes[0])]):
        figures = [
            m for n in scope for m in pattern("figure").finditer(source.words, n.start, n.end)
        ]
        figures = [m for m in figures if job.page.shows(source.node_at(m.start()))] or figures
        alike = [each for each in figures if _units(each[0]) == _units(new)]
        if figures := alike if alike or new.endswith("%") or nodes[0] is source.body else figures:
            break
    else:
        raise Unseen(_("I couldn't find “{text}” on the page.", text=excerpt(job.wish.where)))
    spans = chosen(job, [each.span() for each in figures])
    sign = re.match(r"\D*", source.read(*spans[0]))
    return _in_place_of(job, spans, f"{sign[0] if sign and new[0].isdigit() else ''}{new}")


def _units(figure: str) -> str:
    return re.sub(r"[\d,. ]", "", figure).lower()


def restate(job: Job) -> Change:
    found = restating.restated(job.outline, job.wish.said)
    assert found
    return _in_place_of(job, chosen(job, found.spans), found.new)


def _in_place_of(job: Job, spans: list[Span], new: str) -> Change:
    source = job.page.source
    line = excerpt(source.text(job.outline.block(source.node_at(spans[0][0]))))
    summary = _("changed {old} to {new}", old=f"“{source.read(*spans[0])}”", new=f"“{new}”")
    if line != source.read(*spans[0]):
        summary = f"{summary} {labels.located('in', f'“{line}”')}"
    splices = [one for span in spans for one in swapped(job, span, new)]
    return Change(splices, _in_places(summary, spans), holding(source, spans, f"“{new}”"), says=new)


def remove_text(job: Job) -> Change:
    source, text, splices = job.page.source, job.wish.other, []
    if not (spans := occurrences(source, text, [source.body])):
        raise EditError(_("I couldn't find “{text}” on the page.", text=excerpt(text)))
    spans = _meant(job, spans)[0]
    spans = spans if re.search(r"\w", text) else chosen(job, spans)
    for start, end in spans:
        node = source.node_at(start)
        if node.index and source.text(node) == source.read(start, end):
            splices.append(source.remove([node]))
        else:
            splices += [*rewritten(source, (start, end), ""), *_its_joint(source, start, end)]
    return Change(splices, _in_places(_("removed {part}", part=f"“{excerpt(text)}”"), spans))


def _its_joint(source: Source, start: int, end: int) -> list[Splice]:
    """The space, comma or dash that would be left hanging."""
    lead = _JOINT_BEFORE.search(source.words, max(0, start - 40), start)
    follows = _JOINT_AFTER.match(source.words, end)
    if lead and (follows or not re.match(r"\s*\w", source.words[end : end + 40])):
        return [Splice(*lead.span())]
    if source.words[start - 1] == " " and source.words[start - 40 : start].strip()[-1:].isalnum():
        return [Splice(start - 1, start)]
    return [Splice(*follows.span())] if follows else [Splice(start - 1, start)] * bool(lead)


def remove_emoji(job: Job) -> Change:
    source, emoji, splices = job.page.source, pattern("emoji"), []
    for match in emoji.finditer(source.words, source.body.start):
        node = source.node_at(match.end() - 1)
        is_ornament = node.tag in ("div", "span") and not emoji.sub("", source.text(node)).strip()
        splices.append(source.remove([node]) if is_ornament else Splice(*match.span()))
    if not splices:
        raise EditError(_("There are no emoji on the page."))
    return Change(splices, _("removed the emoji"))


def retitled(job: Job, node: Node, new: str) -> list[Splice]:
    """New words for one piece of text, and for the tab title or menu link that repeats it."""
    source = job.page.source
    if not (old := source.text(node)):
        raise EditError(
            _("That text is written by the page's script, so ask me to change the code.")
        )
    splices = swapped(job, text_span(source, node), new)
    if node in job.outline.role("title"):
        return splices + _in_tab_title(source, old, new)
    anchors = {f"#{above.get('id')}" for above in node.lineage() if above.get("id")}
    for echo in source.select("nav a") if node in job.outline.levels else ():
        if echo.get("href") in anchors and source.text(echo) == old:
            splices += rewritten(source, text_span(source, echo), new)
    return splices


def swapped(job: Job, span: Span, new: str) -> list[Splice]:
    """The new text, with the links that dial or mail it, and no longer marked as a sample."""
    source = job.page.source
    splices = rewritten(source, span, new)
    for node in source.node_at(span[0]).lineage():
        if "sample" in node.classes:
            splices += _no_longer_a_sample(job, node)
    if (href := href_for(new)) and (old_href := href_for(source.read(*span))):
        stale = (node for node in source.select("a") if node.get("href") == old_href)
        splices += [source.set_attribute(node, "href", href) for node in stale]
    return splices


@lru_cache(maxsize=16)
def href_for(contact: str) -> str:
    """Where a link to an email address, phone number or web address leads; else empty."""
    whole = (
        fact for fact in facts_in(contact[:500]) if fact.text == contact and fact.kind in CONTACT
    )
    return next(map(link_of, whole), "")


def _meant(job: Job, spans: list[Span]) -> tuple[list[Span], str]:
    """The occurrences to change. A label such as "About" is not that word in a sentence."""
    source, wish = job.page.source, job.wish
    if not (spans := [s for s in spans if not any(n.start <= s[0] < n.end for n in job.kept)]):
        raise EditError(_("Those words are only in the part that you asked me to keep."))
    if near := near_what_is_named(job, spans):
        return near, ""
    if job.named and not wish.everywhere:
        item = job.named[0]
        is_its_name = set(stems(wish.other)) & set(job.outline.stems_of(job.named[1]))
        if not is_its_name and (own := [s for s in spans if item.start <= s[0] < item.end]):
            return own, ""
    if wish.everywhere or len(spans) > _MOST_TO_TELL_APART:
        return spans, ""
    places = find(job.outline, wish.where) if wish.where != IT else []
    if places and not places[0].is_page and places[0].role not in FACTS:
        raise Unseen(
            _("“{text}” is not in {part}.", text=excerpt(wish.other), part=places[0].label)
        )
    texts = [source.read(*span) for span in spans]
    alone = {t for t, s in zip(texts, spans, strict=True) if t == source.text(source.node_at(s[0]))}
    if not any(text[:1].isupper() for text in alone):
        return spans, ""
    named = [span for span in spans if _is_the_label(job, span)]
    left = _(
        "I left those words where they are part of a sentence. Say “everywhere” for those too."
    )
    return named, left * (named != spans)


def _is_the_label(job: Job, span: Span) -> bool:
    """A capital shows that, except at the start of a line: "Free" is not "Free delivery"."""
    source, text = job.page.source, job.page.source.read(*span)
    line = job.outline.block(source.node_at(span[0]))
    opens_another = (
        source.text(line).startswith(f"{text} ") and source.text(source.node_at(span[0])) != text
    )
    return not (
        text.islower() or (opens_another and (" " not in text or line in job.outline.levels))
    )


def near_what_is_named(job: Job, spans: list[Span]) -> list[Span]:
    """Those that lie in or beside the part that the request mentions."""

    def inside(nodes: Sequence[Node]) -> list[Span]:
        return [span for span in spans if any(n.start <= span[0] < n.end for n in nodes)]

    near: list[Span] = []
    where = pattern("fact_word").sub(" ", job.wish.where)
    for target in mentioned(job.outline, where) or find(job.outline, where):
        if not target.is_page and target.role not in FACTS:
            around = [[node] for node in [*target.nodes[0].lineage()][1:3] if node.index > 0]
            near += next(filter(None, map(inside, [target.nodes, *around])), [])
    return list(dict.fromkeys(near))


def chosen(job: Job, spans: list[Span]) -> list[Span]:
    """The one of them that the user picks, or all."""
    source, outline, options = job.page.source, job.outline, []
    for span in spans:
        node, text = source.node_at(span[0]), source.read(*span)
        around = outline.name(outline.item_of(node) or node, 24)
        options.append(Target((node,), text if around == text else f"{text} ({around})"))
    picked = job.choose(options)
    return [span for span, option in zip(spans, options, strict=True) if option == picked] or spans


def holding(source: Source, spans: Sequence[Span], label: str) -> Target | None:
    nodes = tuple(source.node_at(start) for start, end in spans if source.read(start, end))
    return Target(nodes, label) if nodes else None


def _owner_in(source: Source, line: Node) -> Span | None:
    """The name in a copyright line."""
    found = _OWNER.search(source.words, line.inner_start, line.inner_end)
    return found.span(1) if found else None


def _texts_of(job: Job, target: Target) -> Sequence[Node]:
    """A section or an item is renamed. Of any other part with several texts, the user picks one."""
    is_about_it = job.wish.detail == "is"  # "Ana is our manager now" does not rename her
    lines = job.outline.blocks(target.nodes)
    if is_about_it and (like := restating.most_alike(job.outline, lines, job.wish.value)):
        return [like]
    if target.heading and target.role != "text" and not is_about_it:
        return [target.heading]
    blocks = [node for node in job.outline.blocks(target.nodes) if node is not target.heading]
    if is_about_it and target.heading:
        roots = {word[:5] for word in stems(job.wish.value) if len(word) > 3}
        alike = [n for n in blocks if roots & {word[:5] for word in job.outline.stems_of(n)}]
        is_renamed = job.wish.value.lower().startswith(f"{job.wish.where.lower()} ")
        # The short line under a person's name is what they do.
        jobs = [n for n in blocks[:1] if says("a_job", job.page.source.text(n))]
        jobs = (
            jobs
            if says("a_job", job.wish.value) and job.outline.within("image", target.nodes)
            else []
        )
        blocks = [target.heading] if is_renamed else alike or jobs or [target.heading, *blocks]
    if target.role == "text" and blocks[1:]:  # Nobody means a menu or a button by "the text".
        blocks = [n for n in blocks if not job.outline.is_in(n, "nav", "button", "link")] or blocks
    if not blocks:
        raise Unseen(_("There is no text in {part} to change.", part=target.label))
    long = [node for node in blocks if len(job.outline.stems_of(node)) >= _A_SENTENCE]
    if len(long) == 1 and len(job.wish.value.split()) >= _A_SENTENCE:
        return long
    if len(blocks) == len(target.nodes) and len({*map(job.page.source.text, blocks)}) == 1:
        return blocks
    options = [Target((node,), f"“{job.outline.name(node)}”") for node in blocks]
    return job.choose(options, allow_all=len(blocks) == len(target.nodes)).nodes


def _cased_like(job: Job, span: Span) -> str:
    """Unquoted words in lower case take the capitals of those that they replace."""
    old, new = job.page.source.read(*span), job.wish.value
    is_exact = new in map(first_group, pattern("quoted").finditer(job.wish.said)) or href_for(new)
    if is_exact or not (old[:1].isupper() and new.islower()):
        return new
    return new.upper() if old.isupper() and len(old) > 3 else new[0].upper() + new[1:]


def _no_longer_a_sample(job: Job, sample: Node) -> list[Splice]:
    source, rest = job.page.source, " ".join(name for name in sample.classes if name != "sample")
    splices = (
        [source.set_attribute(sample, "class", rest)]
        if rest
        else source.drop_attribute(sample, "class") + source.drop_attribute(sample, "style")
    )
    return splices + without_notes(job, [sample])


def _in_tab_title(source: Source, old: str, new: str) -> list[Splice]:
    spellings = "|".join(map(re.escape, (old, escape(old), escape(old, quote=False))))
    needle = re.compile(rf"(?i)(?<!\w)(?:{spellings})(?!\w)")
    return [
        Splice(*match.span(), escape(new, quote=False))
        for title in source.select("head title")
        for match in needle.finditer(source.html, title.inner_start, title.inner_end)
    ]


def _in_places(summary: str, spans: Sequence[Span]) -> str:
    if len(spans) < 2:
        return summary
    return ngettext("{done} in {n} place", "{done} in {n} places", len(spans), done=summary)
