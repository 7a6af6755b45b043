"""One message's edit: make each change, and keep only those that pass."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from bot.core.errors import PocketdeskError
from bot.core.reply import excerpt, listed
from bot.core.translation import ENGLISH, N_, _, pgettext, spoken
from bot.media.apart import lend, run_apart
from bot.model.writer import Writer
from bot.pages.browser import (
    PHONE_HEIGHT,
    PHONE_WIDTH,
    WIDE_WIDTH,
    Browser,
    BrowserError,
    PageHangs,
)
from bot.pages.edit import (
    accounting,
    checks,
    follow_up,
    guessing,
    paint,
    qualifiers,
    steps,
)
from bot.pages.edit.errors import EditError, NotFound, Unseen
from bot.pages.edit.follow_up import Note
from bot.pages.edit.glance import Glance
from bot.pages.edit.job import Ambiguous, Change, Job
from bot.pages.edit.joining import wishes_of
from bot.pages.edit.rehearsal import rehearse
from bot.pages.edit.requests import Edit
from bot.pages.edit.styler import Styler
from bot.pages.head import kept_true
from bot.pages.lexicon import idle_words, words_of
from bot.pages.outline import Outline
from bot.pages.page import Page, View, look_at
from bot.pages.source import Node, Splice, outermost, splice, written_spans
from bot.pages.target import Target

MOST_WISHES = 20
UNCHECKED = N_("No browser could show the page, so I checked only its source.")
MENDED = N_("I adjusted the text colour to keep it readable.")
ONLY_WIDE = N_("It doesn't show on a phone, so the picture is of a computer's screen.")
_COLOURS = ("colour", "shade", "gradient", "recolour", "scheme", "theme")
_ABOVE_THE_CHANGE = 260  # pixels of the page shown above it in the picture
_MENDING_ROUNDS = 3


@dataclass(frozen=True)
class Edited:
    html: str
    summary: str  # completes "I …"
    remark: str
    picture: bytes | None
    note: Note  # hand it back as `last` with the next request


@dataclass(frozen=True)
class _Step:
    page: Page
    summary: str
    remarks: tuple[str, ...]
    target: Target | None  # what "it" means afterwards


@dataclass
class Editor:
    browser: Browser
    writer: Writer
    on_progress: Callable[[str], object] = str
    series: Hashable = field(default_factory=object)  # the same for every edit of one draft
    region: str = ""  # the person's country, as in "GB"

    async def edit(
        self,
        html: str,
        edits: Sequence[Edit],
        *,
        last: Note | None = None,
        picks: Sequence[int] = (),
        material: str = "",
    ) -> Edited:
        """Raises Ambiguous with a question, or a PocketdeskError that says why nothing changed."""
        lent = lend(self.browser), lend(self.writer), lend(self.on_progress), lend(self.series)
        job = partial(Editor(*lent, self.region)._edit_or_ask, html, edits, last, picks, material)
        ended = await run_apart(job, what="that page", warm=True)
        if isinstance(ended, Ambiguous):
            raise ended
        return ended

    async def _edit_or_ask(self, *given: Any) -> Edited | Ambiguous:
        try:
            return await self._edit(*given)
        except Ambiguous as doubt:
            return doubt

    async def _edit(
        self,
        html: str,
        edits: Sequence[Edit],
        last: Note | None,
        picks: Sequence[int],
        material: str,
    ) -> Edited:
        said = words_of(" ".join(edit.words for edit in edits))
        sought = tuple(word for word in dict.fromkeys(said) if word not in idle_words())[:20]
        outline = Outline(await self._first_look(html, View(sought=sought)))
        wishes = wishes_of(edits, Glance(outline))
        if not 0 < len(wishes) <= MOST_WISHES:
            raise EditError(
                _("Tell me what to change, up to {most} things in a message.", most=MOST_WISHES)
            )
        earlier, target = follow_up.recalled(outline.page, last)
        answers, done, jobs, failures = iter(picks), list[_Step](), [], []
        for wish in wishes:
            try:
                meant = follow_up.spelt_out(wish, earlier, target, is_first=not done)
                job = Job(outline, meant, self.writer, target, answers, material, self.on_progress)
                job = replace(job, region=self.region, before=target if done else None)
                job = steps.settled(job)
                step = await self._made(await self._as(job, qualifiers.view_for(job)))
            except PocketdeskError as error:
                failures.append((wish.said, error))
                continue
            done.append(step)
            jobs.append(job)
            outline, target = Outline(step.page), step.target
            earlier = earlier if wish.kind == "again" else job.wish
        if not done:
            raise failures[0][1]
        page = outline.page
        remarks = [remark for step in done for remark in step.remarks]
        remarks += [
            _("⚠️ Not done: “{words}”. {reason}", words=excerpt(said, 50), reason=error)
            for said, error in failures
        ]
        remarks += [] if failures else [accounting.unused(jobs, page)]
        remarks += [] if page.drawn else [_(UNCHECKED)]
        remark = "\n".join(filter(None, dict.fromkeys(remarks)))
        summary = _in_one_sentence([step.summary for step in done])
        html = kept_true(page.html)
        return Edited(html, summary, remark, page.picture, follow_up.noted(earlier, target))

    async def _first_look(self, html: str, view: View) -> Page:
        try:
            return await look_at(html, self.browser, self.series, view=view)
        except BrowserError:
            self.browser = Browser(None)
            return await look_at(html, self.browser, self.series, view=view)

    async def _as(self, job: Job, view: View) -> Job:
        if view.width != job.page.view.width:
            return job.seeing(await self._look(job.page.html, view))
        job.page.view = view
        return job

    async def _made(self, job: Job) -> _Step:
        """What a phone does not show, a computer may. What neither has, the model may know."""
        asked_before = self.writer.usage.inferences
        try:
            return await self._twice(job)
        except Unseen as error:
            unseen = error
        page, is_lost = job.page, isinstance(unseen, NotFound)
        is_cheap = self.writer.usage.inferences == asked_before
        if page.drawn and is_cheap and not job.wish.screen and page.is_responsive:
            with suppress(Unseen):
                step = await self._twice(await self._as(job, _at_the_other_width(page.view)))
                return replace(step, remarks=(*step.remarks, _(ONLY_WIDE) * (not is_lost)))
        if not isinstance(unseen, NotFound) or not (
            guess := await guessing.part(job, unseen.phrase)
        ):
            raise unseen
        found, remark = guess
        step = await self._made(replace(job, guessed=job.guessed | {unseen.phrase: found}))
        return replace(step, remarks=(remark, *step.remarks))

    async def _twice(self, job: Job) -> _Step:
        """A second try is more modest if the host made the first, and freer if the model did."""
        asked_before = self.writer.usage.inferences
        try:
            return await self._attempt(job)
        except EditError as error:
            was_brief = 0 < self.writer.usage.inferences - asked_before <= 3
            was_too_much = job.wish.kind == "size" and not isinstance(error, Unseen)
            may_differ = was_brief or was_too_much or job.wish.kind == "contrast"
            if job.wish.kind == "whole_page" or not may_differ:
                raise
        return await self._attempt(replace(job, attempt=1))

    async def _attempt(self, job: Job) -> _Step:
        job = replace(job, kept=qualifiers.kept_parts(job))
        before, change = job.page, await steps.make(job)
        html = splice(before.html, change.splices)
        if html == before.html:
            raise Unseen(_(checks.NO_DIFFERENCE))
        doubt = accounting.require_what_was_named(job, change)
        first = await self._look(html, before.view, lambda page: _changed(before, page, change))
        places = [node.index for node in _changed(before, first, change)]
        after = first if change.chose_text_colour else await self._readable(before, first, places)
        if not change.target:
            after = await self._with(after, paint.like_their_neighbours(before, after), places)
        mended = after is not first and job.wish.kind != "scheme"
        if (
            change.says
            and before.overflow <= checks.SLIGHT
            and after.overflow > before.overflow + 1
        ):
            styler = Styler(after)  # for one long word, as an address is
            styler.set(after.source.at_places(places), "overflow-wrap", "anywhere")
            after = await self._with(after, styler.splices(), places)
        after = await self._with(after, qualifiers.restoring(job, after), places)
        checks.refuse_damage(before, after, change)
        checks.require_effect(before, after, change, after.source.at_places(places) or [after.body])
        after = await self._at_both_widths(job, change, after, places)
        qualifiers.require_kept(job, after)
        focus = after.source.at_places(places) or (after.body,)
        remark = change.remark
        if change.rehearse and after.drawn:
            hovered = focus if change.target else ()
            await rehearse(self.browser, self.series, before, after, hovered, change.expects)
        elif change.rehearse:
            remark = _("I couldn't try it without a browser, so please do.")
        known = change.target or Target((), pgettext("the part last changed", "it"))
        is_gone = not places or job.wish.kind.startswith("remove")
        target = None if is_gone else Target(focus, known.label, known.role)
        summary = qualifiers.in_words(job, change.summary)
        return _Step(after, summary, (remark, _(MENDED) * mended, doubt), target)

    async def _at_both_widths(
        self, job: Job, change: Change, after: Page, places: list[int]
    ) -> Page:
        """An edit for one screen must leave the other alone. A template's menu has other colours
        on a computer, and those must stay readable too."""
        is_a_template = job.page.sheet.linked and job.page.is_responsive
        if not (job.page.view.only or (is_a_template and job.wish.kind in _COLOURS)):
            return after
        view = _at_the_other_width(after.view)
        was, now = [await self._look(page.html, view) for page in (job.page, after)]
        if job.page.view.only:
            qualifiers.require_the_same(was, now, places)
            return after
        now = now if change.chose_text_colour else await self._readable(was, now, [])
        checks.refuse_damage(was, now, change)
        return await self._with(after, [Splice(0, len(after.html), now.html)], places)

    async def _readable(self, before: Page, after: Page, places: list[int]) -> Page:
        """Mending a part's text can weaken that of a card inside it, hence the rounds."""
        for _round in range(_MENDING_ROUNDS):
            if not (weak := checks.weakened(before, after)):
                break
            after = await self._with(after, paint.strengthened(after, weak), places)
        return after

    async def _with(self, page: Page, splices: Sequence[Splice], places: list[int]) -> Page:
        if (html := splice(page.html, splices)) == page.html:
            return page
        return await self._look(html, page.view, lambda new: new.source.at_places(places))

    async def _look(
        self, html: str, view: View, focus: Callable[[Page], Sequence[Node]] | None = None
    ) -> Page:
        def picture_from(page: Page) -> int:
            shown = (n for n in (focus(page) if focus else ()) if n in page.drawn and page.shows(n))
            top = next((page.drawn[node].box.top for node in shown), 0)
            return 0 if top < PHONE_HEIGHT else top - _ABOVE_THE_CHANGE

        try:
            return await look_at(
                html, self.browser, self.series, picture_from if focus else None, view
            )
        except PageHangs as error:
            raise EditError(_("That made the page freeze.")) from error


def _at_the_other_width(view: View) -> View:
    return View(WIDE_WIDTH if view.width == PHONE_WIDTH else PHONE_WIDTH, sought=view.sought)


def _changed(before: Page, after: Page, change: Change) -> Sequence[Node]:
    """In the new page: the same elements, those in the new markup, or the one before a gap."""
    if change.target:
        return after.source.at_places(node.index for node in change.target.nodes)
    spans = written_spans(before.html, change.splices)
    start, end = max(spans, key=lambda s: (s[0] >= after.body.start, s[1] - s[0], s[0]))
    nodes = [node for node in after.source.nodes[1:] if node.written and node.tag != "script"]
    if start == end:
        return [node for node in nodes if node.start < start and after.shows(node)][-1:]
    return outermost(node for node in nodes if start <= node.start < end)


def _in_one_sentence(summaries: list[str]) -> str:
    """As in "made the title red and bigger", without saying "made the title" again."""

    def without_echo(before: str, summary: str) -> str:
        stem, _space, last = summary.rpartition(" ")
        return last if before.startswith(f"{stem} ") else summary.removeprefix("made ")

    if spoken() != ENGLISH or not all(summary.startswith("made ") for summary in summaries):
        return listed(summaries)
    return listed([summaries[0], *map(without_echo, summaries, summaries[1:])])
