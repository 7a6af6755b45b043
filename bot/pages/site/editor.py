"""A message's edits to a site. Each goes to its pages one at a time, and is reported for each."""

import posixpath
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from bot.core.errors import PocketdeskError
from bot.core.reply import excerpt, listed
from bot.core.translation import _, ngettext
from bot.media.apart import lend, run_apart
from bot.pages.edit.editor import MOST_WISHES, Edited, Editor
from bot.pages.edit.errors import EditError
from bot.pages.edit.follow_up import Note
from bot.pages.edit.job import Ambiguous
from bot.pages.edit.requests import Edit, RemovePart, RepeatEdit, Restyle
from bot.pages.edit.wish import IT
from bot.pages.site import choosing, layout, sharing
from bot.pages.site.choosing import MOST_PAGES_AT_ONCE, WHOLE_PAGE, Choice
from storage.drafts import Page

T = TypeVar("T")
_KEPT_TO = "kept to its page"


@dataclass
class SiteEditor:
    """Is to a draft of any number of pages what `Editor` is to one text."""

    site: Page
    editor_for: Callable[[Page], Awaitable[Editor]]
    note: Note | None
    """Of the last edit, which was to the page in view."""
    picks: Sequence[int]
    material: str
    _answered: int = 0
    _named_before: bool = False
    """A page that one clause names holds for the next."""
    _labels: dict[str, str] = field(default_factory=dict)
    _remarks: list[str] = field(default_factory=list)

    async def edit(self, edits: Sequence[Edit]) -> Edited:
        """Afterwards `site` has the changes, with the pictured page in view."""
        if len(self.site.paths) == 1:
            editor = await self.editor_for(self.site)
            edited = await editor.edit(
                self.site.html, edits, last=self.note, picks=self.picks, material=self.material
            )
            self.site = self.site.with_html(edited.html)
            return edited
        if not 0 < len(edits) <= MOST_WISHES:
            raise EditError(
                _("Tell me what to change, up to {most} things in a message.", most=MOST_WISHES)
            )
        self._labels = await _apart(partial(choosing.labels_of, self._pages))
        done, failures = [], []
        for edit in edits:
            try:
                done.append(await self._one(edit))
            except PocketdeskError as error:
                failures.append(error)
                self._remarks.append(
                    _(
                        "⚠️ Not done: “{words}”. {reason}",
                        words=excerpt(edit.words, 50),
                        reason=error,
                    )
                )
        if not done:
            raise failures[0]
        remark = "\n".join(filter(None, dict.fromkeys(self._remarks)))
        summary = listed(_without_echoes([each.summary for each in done]))
        return replace(done[-1], summary=summary, remark=remark, note=self.note or {})

    @property
    def _pages(self) -> Page:
        """Without the pictures, which need not go to another process."""
        return replace(self.site, others={p: s for p, s in self.site.others.items() if s.encoding})

    async def _one(self, edit: Edit) -> Edited:
        choice = await _apart(partial(choosing.choose, self._pages, self._labels, edit))
        if self._named_before and not choice.is_given:
            choice = Choice(edit, [self.site.path], is_given=True)
        self._named_before = choice.is_given and not choice.paths[1:]
        edit, (first, *rest) = choice.edit, choice.paths
        is_removal = isinstance(edit, RemovePart) and edit.part == WHOLE_PAGE and not edit.anchor
        if is_removal and choice.is_given and not rest:
            return await self._remove(first)
        last = self.note if first == self.site.path else None
        goes_on = bool(last and last.get("nodes")) and _points_back(edit)
        if last and goes_on and last.get(_KEPT_TO) and not choice.is_given:
            choice = replace(choice, is_given=True)
        before = self.site.at(first).html
        try:
            edited = await self._on(first, edit, last)
        except EditError as error:
            raise EditError(
                # Translators: {pages} is such as “the About page”, and is not inflected.
                _("On {pages}: {said}", pages=self._named([first]), said=error)
            ) from error
        self.site = self.site.at(first).with_html(edited.html)
        self.note = edited.note | {_KEPT_TO: choice.is_given and not rest}
        self._remarks.append(edited.remark)
        is_whole = edited.note.get("nodes") in ([], [0]) and not isinstance(edit, RepeatEdit)
        others = await self._elsewhere(choice, before, edited, may_redo=is_whole or not goes_on)
        self.site = self.site.at(first)
        done = self._by_pages({first: edited.summary} | others)
        return replace(edited, summary=listed([f"{what} ({where})" for what, where in done]))

    async def _elsewhere(
        self, choice: Choice, before: str, edited: Edited, *, may_redo: bool
    ) -> dict[str, str]:
        """Make the change on the other pages that it is meant for, and say what it did on each."""
        first, *rest = choice.paths
        others = {path: self.site.at(path).html for path in self._labels if path != first}
        job = partial(sharing.sharers, choice.edit, before, edited.html, edited.note, others)
        shared = await _apart(job)
        if choice.is_given and not rest and shared:
            self._remarks.append(_("The other pages keep theirs. Say “on every page” for all."))
        paths, changed = rest if choice.is_given else shared, {}
        too_many = _("One edit changes {most} pages at most.", most=MOST_PAGES_AT_ONCE)
        faults = dict.fromkeys(paths[MOST_PAGES_AT_ONCE - 1 :], too_many)
        for number, path in enumerate(paths[: MOST_PAGES_AT_ONCE - 1], 2):
            editor = await self.editor_for(self.site.at(path))
            editor.on_progress(
                _(
                    "Changing {page} ({number} of {total})…",
                    page=self._labels[path],
                    number=number,
                    total=len(paths) + 1,
                )
            )
            try:
                html, summary = None, edited.summary
                # In another folder, the same links would lead elsewhere.
                if path in shared and posixpath.dirname(path) == posixpath.dirname(first):
                    lent = lend(editor.browser), lend(editor.series)
                    carry = partial(sharing.carried, before, edited.html, others[path], *lent)
                    html = await run_apart(carry, what="that page", warm=True)
                if html is None and not may_redo:
                    raise EditError(_("Name the part, and I'll try again."))
                if html is None:
                    afresh = await self._on(path, choice.edit, None)
                    html, summary = afresh.html, afresh.summary
                    self._remarks.append(afresh.remark)
            except PocketdeskError as error:
                faults[path] = str(error)
                continue
            self.site = self.site.at(path).with_html(html)
            changed[path] = summary
        self._remarks += [
            # Translators: {pages} is such as “the About page”, and is not inflected.
            _("⚠️ Not changed on {pages}. {reason}", pages=at, reason=why)
            for why, at in self._by_pages(faults)
        ]
        return changed

    async def _on(self, path: str, edit: Edit, last: Note | None) -> Edited:
        """The answers to earlier questions are handed out as the same questions come up again."""
        page = self.site.at(path)
        editor, picks = await self.editor_for(page), list[int]()
        while True:
            try:
                return await editor.edit(
                    page.html, [edit], last=last, picks=picks, material=self.material
                )
            except Ambiguous as doubt:
                if self._answered == len(self.picks):
                    # Translators: {pages} is such as “the About page”, and is not inflected.
                    question = _(
                        "On {pages}: {said}", pages=self._named([path]), said=doubt.question
                    )
                    raise Ambiguous(question, doubt.choices) from None
                picks.append(self.picks[self._answered])
                self._answered += 1

    async def _remove(self, path: str) -> Edited:
        if path == self.site.paths[0]:
            raise EditError(_("A site needs its home page, so I left it."))
        # Translators: completes “I …”.
        summary = _(
            "removed the {name} page and the links to it", name=excerpt(self._labels[path], 200)
        )
        self.site, self.note = await _apart(partial(layout.without_page, self.site, path)), None
        del self._labels[path]
        return Edited(self.site.html, summary, "", None, {})

    def _by_pages(self, said: dict[str, str]) -> list[tuple[str, str]]:
        """Each thing that is said of a page, with all the pages that it is said of."""
        unique = dict.fromkeys(said.values())
        return [(each, self._named([p for p in said if said[p] == each])) for each in unique]

    def _named(self, paths: list[str]) -> str:
        if len(paths) == len(self._labels) > 1:
            return ngettext("all {n} page", "all {n} pages", len(paths))
        names = excerpt(listed([self._labels[path] for path in paths]), 200)
        return (
            _("the {names} pages", names=names) if paths[1:] else _("the {name} page", name=names)
        )


def _without_echoes(summaries: list[str]) -> list[str]:
    """Changes to one page name it once, after the last of them."""
    pages = [f" ({each.rpartition(' (')[2]}" for each in summaries]
    following = zip(summaries, pages, [*pages[1:], ""], strict=True)
    return [said.removesuffix(page) if page == then else said for said, page, then in following]


def _points_back(edit: Edit) -> bool:
    """Whether its part is the one last edited, which is known only on that page."""
    return edit.part == IT or (not edit.part and isinstance(edit, RepeatEdit | Restyle))


async def _apart(job: Callable[[], T]) -> T:
    return await run_apart(job, what="that site", warm=True)
