"""Carry out a change to a list, and find the items that it is about."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.core.errors import PocketdeskError
from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply, excerpt, listed
from bot.core.translation import _, figure, ngettext
from bot.language.naming import Target, at_number
from bot.language.phrasing import best_matches
from bot.skills.asking import expect
from bot.skills.everyday.turns import check_length, tapped_message
from bot.skills.outcome import Outcome, say
from bot.skills.todos import requests, views, wording
from bot.skills.todos.items import split_items, starts_with_verb
from bot.skills.todos.names import PHRASES, SHOPPING, TASKS, canonical
from bot.skills.todos.views import EVERY_LIST, Shelf
from bot.skills.turn import Turn
from storage import journal, todos
from storage.todos import Item, TodoList

MAX_ITEM_LENGTH = 500
MAX_ITEMS = 2000
MAX_LISTS = 50
_LAST_TOUCHED = "todos touched"


class Unclear(Exception):
    """Which item or list is meant could not be told. The list is shown with this question."""

    def __init__(self, question: str, field: str = "") -> None:
        super().__init__(question)
        self.field = field


class Errand:
    def __init__(self, turn: Turn, shelf: Shelf, request: requests.ListRequest) -> None:
        self.turn, self.shelf, self.request = turn, shelf, request
        self.name = canonical(request.list_name, shelf.names)
        self.lines: list[str] = []
        self.summary = ""
        self.undoable = True
        self.list_id = EVERY_LIST
        self.shows_list = False

    async def run(self) -> Outcome:
        try:
            await self._take()
        except Unclear as question:
            self.lines.append(str(question))
            named = self.shelf.named(self.name)
            self.list_id, self.shows_list = named.id if named else EVERY_LIST, True
            if question.field:
                await expect(self.turn, self.request, question.field, stays_open=False)
            return replace(await self._outcome(), status=Status.WAITING)
        # Beside other requests' results, the whole list would be in the way.
        self.shows_list &= not self.turn.message.part
        return await self._outcome()

    async def _take(self) -> None:
        match request := self.request:
            case requests.AddItems():
                await self._add(request.items)
            case requests.TickItems() | requests.UntickItems():
                await self._tick(self.find(request), isinstance(request, requests.TickItems))
            case requests.RemoveItems() if not request.which.everything:
                await self._remove(self.find(request))
            case requests.RewordItem():
                await self._reword(self.find(request), request.to)
            case requests.MoveItems():
                items = self.find(request)
                if not self.name:
                    raise Unclear(_("To which list?"), "list_name")
                await todos.delete(self.turn.db, items, self.turn.id, self.turn.now.timestamp())
                self.shelf = await Shelf.of(self.turn)
                await self._add([item.text for item in items], wording.moved)
            case _:
                await self._clear(isinstance(request, requests.ClearFinished))

    async def _outcome(self) -> Outcome:
        turn, lead = self.turn, "\n".join(self.lines)
        undo = Button(_("Undo"), f"todo:{turn.id}:undo") if self.summary and self.undoable else None
        if self.shows_list:
            # New items are at the end, so that is the page to show.
            reply = await views.list_reply(
                turn, self.list_id, lead, MAX_ITEMS if self.summary else 0, undo
            )
        else:
            # The list is not drawn again, so "remove 2" and then "remove 3" mean what was seen.
            buttons = [*filter(None, [undo]), Button(_("Show list"), f"todo:{self.list_id}:0:show")]
            reply = Reply(lead, [buttons], replaces=tapped_message(turn))
        handling = Handling.ACTION if self.summary else Handling.LOOKUP
        return Outcome(
            [reply],
            handling,
            tool=views.ABILITY,
            summary=self.summary,
            undo=undo.data if undo else None,
        )

    async def _add(
        self, texts: Sequence[str], told: Callable[[str, str], str] = wording.added
    ) -> None:
        turn = self.turn
        for text in texts:
            check_length(text, MAX_ITEM_LENGTH, "list item")
        if len(self.shelf.items) + len(texts) > MAX_ITEMS:
            raise PocketdeskError(
                _(
                    "A chat's lists hold up to {limit} items, so nothing was added. "
                    "“Clear finished” makes room.",
                    limit=figure(f"{MAX_ITEMS:,}"),
                )
            )
        target = await self._list(self.name or self._likeliest_list(texts))
        there = {item.text.casefold(): item for item in self.shelf.on(target.id)}
        wanted = list({text.casefold(): text for text in texts}.values())
        twins = [there[text.casefold()] for text in wanted if text.casefold() in there]
        new = [text for text in wanted if text.casefold() not in there]
        reopened = [item for item in twins if item.done]
        await todos.add(turn.db, target.id, new, turn.id, turn.now.timestamp())
        await todos.tick(turn.db, reopened, None, turn.id)
        if added := new + [item.text for item in reopened]:
            self.lines.append(told(target.name, _named(added)))
            self.summary = wording.summary_of_adding(target.name, len(added))
        if already := [item.text for item in twins if not item.done]:
            self.lines.append(wording.already_on(target.name, _named(already)))
        if not texts:
            self.lines.append(_("Tell me what to add."))
        self.list_id, self.shows_list = target.id, True
        folded = {text.casefold() for text in wanted}
        self.shelf = await Shelf.of(turn)
        await self._touch(
            [item for item in self.shelf.on(target.id) if item.text.casefold() in folded]
        )

    def _likeliest_list(self, texts: Sequence[str]) -> str:
        """For "add eggs": the list just talked about, else the only one in use, else the tasks."""
        in_use = self.shelf.in_use
        current: str | None = self.turn.recall(views.CURRENT, just_now=True)
        if not current and PHRASES.find("about_shopping", self.request.words):
            return SHOPPING
        only = in_use[0].name if len(in_use) == 1 else TASKS
        chosen = current or only
        is_chore = any(map(starts_with_verb, texts[:1])) and not PHRASES.find(
            "about_shopping", texts[0]
        )
        return TASKS if chosen == SHOPPING and is_chore else chosen

    async def _list(self, name: str) -> TodoList:
        if known := self.shelf.named(name):
            return known
        if len(self.shelf.in_use) >= MAX_LISTS:
            raise PocketdeskError(
                _("A chat has up to {limit} lists. Clear one to start another.", limit=MAX_LISTS)
            )
        return await todos.add_list(self.turn.db, self.turn.place.chat_id, name)

    async def _tick(self, items: list[Item], done: bool) -> None:
        turn = self.turn
        changed = [item for item in items if item.done != done]
        await todos.tick(turn.db, changed, turn.now.timestamp() if done else None, turn.id)
        await self._touch(items)
        names = _named([item.text for item in items])
        if not changed:
            already = _("Already done: {items}.") if done else _("Already open: {items}.")
            self.lines.append(already.format(items=names))
        elif done:
            left = sum(not item.done for item in (await Shelf.of(turn)).on(self.list_id))
            # Translators: how many items on the list are still open.
            rest = ngettext("{n} left.", "{n} left.", left) if left else _("That was the last one!")
            self.lines.append(_("✓ Done: {items}.", items=names) + f" {rest}")
            # Translators: completes “I …”.
            self.summary = ngettext("ticked off {n} item", "ticked off {n} items", len(changed))
        else:
            self.lines.append(_("Open again: {items}.", items=names))
            # Translators: completes “I …”.
            self.summary = ngettext("reopened {n} item", "reopened {n} items", len(changed))

    async def _remove(self, items: list[Item]) -> None:
        await todos.delete(self.turn.db, items, self.turn.id, self.turn.now.timestamp())
        await self._touch(items)
        lists = list(dict.fromkeys(self.shelf.name_of(item.list_id) for item in items))
        self.lines.append(wording.removed(lists, _named([item.text for item in items])))
        self.summary = wording.summary_of_removing(lists, len(items))

    async def _clear(self, finished_only: bool) -> None:
        name = self.name or self.turn.recall(views.CURRENT, just_now=True)
        if not (name or finished_only) and len(self.shelf.in_use) > 1:
            raise Unclear(_("Which list? Say, for one, “clear my to-do list”."), "list_name")
        items = [
            item
            for item in self.shelf.items
            if name in (None, self.shelf.name_of(item.list_id)) and (item.done or not finished_only)
        ]
        if not items:
            empty = wording.already_empty(name)
            self.lines.append(_("Nothing is ticked off yet.") if finished_only else empty)
            return
        words = self.request.words
        is_an_answer = self.request.marks.get("list_name") == [words]
        if words and not (finished_only or is_an_answer or PHRASES.find("wipes", words)):
            raise Unclear(wording.how_to_clear(name or TASKS))
        await self._remove(items)
        self.lines[-1] = wording.cleared(name, len(items), finished_only)

    async def _reword(self, items: list[Item], text: str) -> None:
        if len(items) > 1:
            raise Unclear(_("I reword one item at a time. Which one?"))
        if not text:
            raise Unclear(_("What should it say?"), "to")
        check_length(text, MAX_ITEM_LENGTH, "list item")
        await todos.reword(self.turn.db, items[0].id, text)
        await journal.link(self.turn.db, self.turn.id, "todo", items[0].id)
        await self._touch(items)
        self.lines.append(_("Changed “{old}” to “{new}”.", old=items[0].text, new=text))
        # Translators: completes “I …”.
        self.summary, self.undoable = _("reworded an item"), False

    async def _touch(self, items: Sequence[Item]) -> None:
        await self.turn.remember(_LAST_TOUCHED, [item.id for item in items])
        await self.turn.remember_thing(listed([item.text for item in items[:10]]))
        if len({item.list_id for item in items}) == 1:
            self.list_id = items[0].list_id
            await self.turn.remember(views.CURRENT, self.shelf.name_of(self.list_id))

    def scope(self) -> list[Item]:
        """A list that has nothing on it is likelier another name for one that has."""
        named = [item for item in self.shelf.items if self.shelf.name_of(item.list_id) == self.name]
        return (
            named
            if named and not isinstance(self.request, requests.MoveItems)
            else self.shelf.items
        )

    def find(self, request: requests.ItemRequest) -> list[Item]:
        scope, target = self.scope(), request.which
        if target.words:
            return self._by_words(target.words, scope, isinstance(request, requests.UntickItems))
        seen: list[int] = self.turn.recall(views.SEEN) or []
        if target.everything:
            found = [item for item in scope if self.name or item.id in seen]
        elif target.numbers:
            found = self._by_number(target, seen, scope)
        else:
            # With no word for the item, words that the tagger passed over may be naming another.
            is_meant = request.points_back or "which" in request.marks or not request.marks
            touched = (is_meant and self.turn.recall(_LAST_TOUCHED, just_now=True)) or []
            found = [item for item in scope if item.id in touched]
        if not found:
            if scope:
                raise Unclear(_("Which one? Tap it, or say its number."), "which")
            raise Unclear(_("There's nothing to change."))
        return found

    def _by_number(self, target: Target, seen: list[int], scope: list[Item]) -> list[Item]:
        by_id, found = {item.id: item for item in scope}, []
        for number in target.numbers:
            item_id = at_number(seen, number)
            if item_id is None and seen:
                raise Unclear(
                    _(
                        "The list you last saw has no number {number}, so I changed nothing.",
                        number=number,
                    )
                )
            if item_id not in by_id:
                raise Unclear(
                    _("That number isn't on the list any more. Here it is now.")
                    if seen
                    else _("Which one? Here are the numbers.")
                )
            found.append(by_id[item_id])
        return found

    def _by_words(self, words: str, scope: list[Item], wants_done: bool) -> list[Item]:
        likely = [item for item in scope if item.done == wants_done]

        def matches(name: str) -> list[Item]:
            name = PHRASES.without("around_a_name", name)
            return best_matches(name, likely, _text) or best_matches(name, scope, _text)

        found: list[Item] = []
        for name in [words] if matches(words) else split_items(words):
            candidates = matches(name)
            if not candidates:
                raise Unclear(
                    _("I couldn't find “{item}”, so I changed nothing.", item=excerpt(name))
                )
            if len(candidates) > 1:
                raise Unclear(
                    _("More than one item matches “{words}”. Which number?", words=excerpt(name)),
                    "which",
                )
            found += candidates
        return list(dict.fromkeys(found))


async def look_for(turn: Turn, request: requests.CheckList) -> Outcome:
    errand = Errand(turn, await Shelf.of(turn), request)
    shelf, scope, words = errand.shelf, errand.scope(), request.which.words
    names = [words] if best_matches(words, scope, _text) else split_items(words)
    found = {name: best_matches(name, scope, _text) for name in names}
    lines = [wording.not_on(errand.name, excerpt(name)) for name in names if not found[name]]
    there = [min(items, key=lambda item: item.done) for items in found.values() if items]
    for item in reversed(there):
        lines.insert(0, wording.is_on(shelf.name_of(item.list_id), item.text, item.done))
    await turn.remember_thing(words)
    if not there:
        said = say("\n".join(lines))
        return replace(
            said,
            handled_as=Handling.LOOKUP,
            tool=views.ABILITY,
            # Translators: completes “I …”.
            summary=_("checked a list"),
        )
    page = shelf.on(there[0].list_id).index(there[0]) // views.PAGE_SIZE
    return await views.show(turn, there[0].list_id, "\n".join(lines), page)


def _text(item: Item) -> str:
    return item.text


def _named(texts: Sequence[str]) -> str:
    if len(texts) > 5:
        return ngettext("{n} item", "{n} items", len(texts))
    # Translators: your language's quotation marks.
    return listed([_("“{words}”", words=excerpt(text)) for text in texts])
