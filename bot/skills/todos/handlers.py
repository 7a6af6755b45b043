"""Requests, commands and taps for the lists."""

from dataclasses import replace

from bot.core.errors import NotAllowedError
from bot.core.record import Handling, Status
from bot.core.reply import Button, excerpt
from bot.core.request import UNMARKED, Request
from bot.core.route import Route
from bot.core.translation import ENGLISH, _, ngettext
from bot.language.naming import read_target
from bot.language.phrasing import bare, is_question
from bot.language.tongue import reading, tongue
from bot.skills.asking import ask_for, expect
from bot.skills.everyday.turns import check_length, decline, language_of_that
from bot.skills.outcome import Outcome, say
from bot.skills.todos import requests, views, wording
from bot.skills.todos.errand import Errand, Unclear, look_for
from bot.skills.todos.items import listed_in, split_items
from bot.skills.todos.names import PHRASES, SHOPPING, TASKS, canonical, title
from bot.skills.todos.views import EVERY_LIST, Shelf
from bot.skills.turn import STALE_BUTTON, Turn
from storage import todos

MAX_MESSAGE_LENGTH = 4096
_ASKED = "todo asked"
_OFFERED = (TASKS, SHOPPING)


async def add(turn: Turn, request: requests.AddItems) -> Outcome | None:
    check_length(request.words, MAX_MESSAGE_LENGTH, "list message")
    if _only_asks(request):
        return await _answer(turn, request)
    shelf, items = await Shelf.of(turn), request.items
    if request.hunch and not shelf.named(canonical(request.list_name, shelf.names)):
        return None
    if len(items) == 1 and (pointer := PHRASES.whole("pointer", items[0])):
        items = _pointed_at(turn, pointer["noun"] or "")
    else:  # "we're out of tea, so add that"
        items = [item for item in items if not PHRASES.whole("pointer", item)]
    if isinstance(request, requests.StartList):
        if not request.list_name:
            question = _("What is it for? Say, for one, “packing”.")
            return await ask_for(turn, request, "list_name", question)
        if not items:
            more = requests.AddItems(marks={"list_name": [request.list_name]})
            await expect(turn, more, "items", stays_open=False)
    elif not items:
        if not (request.items or PHRASES.find("asks_to_add", request.words)):
            return await offer(turn, request)
        return await ask_for(turn, request, "items", _("What should I add?"))
    return await Errand(turn, shelf, request.model_copy(update={"items": items})).run()


def _only_asks(request: Request) -> bool:
    """The tagger can take "was the milk taken off?" for an order."""
    return bool(PHRASES.start("asks_what_is_so", bare(request.words)))


async def _answer(turn: Turn, request: requests.ListRequest) -> Outcome | None:
    is_of_a_list = request.list_name or PHRASES.find("about_a_list", request.words)
    return await show(turn, request) if is_of_a_list and not request.hunch else None


def _pointed_at(turn: Turn, noun: str) -> list[str]:
    text = (turn.that if noun else turn.it) or ""
    is_only_items = not noun and (turn.message.quote or text != turn.that)
    with reading(language_of_that(turn)):
        return listed_in(text, noun) or (split_items(text) if is_only_items else [])


async def change(turn: Turn, request: requests.ListRequest) -> Outcome | None:
    """Words that name no item and speak of no list were only talk: "I finished my book"."""
    check_length(request.words, MAX_MESSAGE_LENGTH, "list message")
    if _only_asks(request):
        return await _answer(turn, request)
    errand = Errand(turn, await Shelf.of(turn), request)
    if isinstance(request, requests.ItemRequest) and not _names_an_item(errand, request):
        on_topic = turn.recall(views.SEEN, just_now=True) or turn.recall(
            views.CURRENT, just_now=True
        )
        said_so = request.list_name or PHRASES.find("about_a_list", request.words)
        if request.hunch or not (said_so or on_topic or not request.which.words):
            return None
    if request.marks.get("list_name") == [request.words] and not errand.shelf.named(errand.name):
        return None  # it came after "Which list?", and is no list's name
    return await errand.run()


def _names_an_item(errand: Errand, request: requests.ItemRequest) -> bool:
    if request.which.numbers:
        return bool(errand.turn.recall(views.SEEN, just_now=request.hunch))
    try:
        return bool(request.which.words and errand.find(request))
    except Unclear as question:
        return bool(question.field)


async def check(turn: Turn, request: requests.CheckList) -> Outcome:
    rest = " ".join(request.marks.get(UNMARKED, ()))
    if request.which.words and "?" not in request.words and PHRASES.whole("only_onto", rest):
        return await _add_words(turn, request.which.words, request.list_name)
    return await (look_for if request.which.words else show)(turn, request)


async def show(turn: Turn, request: requests.ListRequest) -> Outcome:
    shelf = await Shelf.of(turn)
    if not (name := canonical(request.list_name, shelf.names)):
        return await views.show(turn, shelf.in_use[0].id if len(shelf.in_use) == 1 else EVERY_LIST)
    if named := shelf.named(name):
        return await views.show(turn, named.id)
    empty = wording.empty(name)
    if not shelf.items:
        await turn.remember(views.CURRENT, name)
        return replace(
            say(empty),
            handled_as=Handling.LOOKUP,
            tool=views.ABILITY,
            # Translators: completes “I …”.
            summary=_("showed a list"),
        )
    return await views.show(turn, EVERY_LIST, f"{empty} " + _("Here is what you do have."))


async def offer(turn: Turn, request: Request) -> Outcome:
    shelf, words = await Shelf.of(turn), bare(request.words)
    current = shelf.named(turn.recall(views.CURRENT, just_now=True))
    if current and not shelf.on(current.id) and not is_question(request.words):
        return await _add_words(turn, words, current.name)
    if not read_target(words).words:
        return say(
            _("What should I do with it? Try “done with 2” or “remove 2”."), status=Status.WAITING
        )
    names = dict.fromkeys([current.name, *_OFFERED] if current else _OFFERED)
    await turn.remember(_ASKED, [turn.id, words, list(names), tongue()])
    await turn.remember(views.CURRENT, current and current.name)
    buttons = [
        Button(
            # Translators: a button. {list} is a list's title, such as “Shopping”.
            _("Add to {list}", list=title(name)),
            f"todo:{turn.id}:{n}:add",
        )
        for n, name in enumerate(names)
    ]
    question = _("Should I add “{item}” to a list?", item=excerpt(words))
    return say(question, buttons, status=Status.WAITING)


async def _add_words(turn: Turn, words: str, name: str) -> Outcome:
    request = requests.AddItems(items=split_items(words), list_name=name)
    return await Errand(turn, await Shelf.of(turn), request).run()


async def todo_command(turn: Turn) -> Outcome:
    """Alone it shows the lists; with a list's name, that list; with anything else it adds."""
    check_length(turn.text, MAX_MESSAGE_LENGTH, "list message")
    shelf, text = await Shelf.of(turn), turn.text.strip()
    name = canonical(text, shelf.names)
    if not name or name in _OFFERED or shelf.named(name):
        return await show(turn, requests.ShowList(list_name=name))
    if asks := PHRASES.whole("command", text):
        which = asks.groupdict().get("which")
        request = requests.ItemRequest(which=read_target(which or ""))
        if not which or _names_an_item(Errand(turn, shelf, request), request):
            return await turn.handle(replace(turn.message, command=None), Route.TODO)
    return await _add_words(turn, text, TASKS)


async def done_command(turn: Turn) -> Outcome:
    check_length(turn.text, MAX_MESSAGE_LENGTH, "list message")
    request = requests.TickItems(which=read_target(turn.text))
    return await Errand(turn, await Shelf.of(turn), request).run()


async def on_show_button(turn: Turn) -> Outcome:
    list_id, page = turn.numbers(2)
    return await views.show(turn, _own_list(await Shelf.of(turn), list_id), page_number=page)


async def on_tick_button(turn: Turn) -> Outcome:
    """The button says which way to tick, so that a second tap on a stale list changes nothing."""
    list_id, page, item_id, done = turn.numbers(4)
    shelf = await Shelf.of(turn)
    item = next((item for item in shelf.on(_own_list(shelf, list_id)) if item.id == item_id), None)
    if item is None:
        return replace(
            await views.show(turn, list_id, page_number=page), toast=_("That item is gone.")
        )
    await todos.tick(turn.db, [item], turn.now.timestamp() if done else None, turn.id)
    shown = await views.show(turn, list_id, page_number=page)
    if done:
        # Translators: completes “I …”.
        return replace(shown, handled_as=Handling.ACTION, summary=_("ticked off an item"))
    # Translators: completes “I …”.
    return replace(shown, handled_as=Handling.ACTION, summary=_("reopened an item"))


async def on_sweep_button(turn: Turn) -> Outcome:
    shelf = await Shelf.of(turn)
    list_id = _own_list(shelf, turn.numbers(1)[0])
    finished = [item for item in shelf.on(list_id) if item.done]
    if not finished:
        return await views.show(turn, list_id)
    await todos.delete(turn.db, finished, turn.id, turn.now.timestamp())
    count, undo = len(finished), Button(_("Undo"), f"todo:{turn.id}:undo")
    reply = await views.list_reply(turn, list_id, wording.cleared(None, count, True), undo=undo)
    # Translators: completes “I …”.
    summary = ngettext("cleared {n} finished item", "cleared {n} finished items", count)
    return Outcome([reply], Handling.ACTION, tool=views.ABILITY, summary=summary, undo=undo.data)


async def on_undo_button(turn: Turn) -> Outcome:
    changed = await todos.undo(
        turn.db, turn.place.chat_id, turn.numbers(1)[0], turn.now.timestamp()
    )
    if not changed:
        return decline(turn, _("There's nothing left to undo."))
    shown = await views.show(turn, changed.pop() if len(changed) == 1 else EVERY_LIST, _("Undone."))
    # Translators: completes “I …”.
    return replace(shown, handled_as=Handling.ACTION, summary=_("undid a change to a list"))


async def on_add_button(turn: Turn) -> Outcome:
    turn_id, choice = turn.numbers(2)
    asked_in, words, names, *language = turn.recall(_ASKED) or (None, "", [])
    if asked_in != turn_id or not 0 <= choice < len(names):
        raise NotAllowedError(_(STALE_BUTTON))
    with reading(language[0] if language else ENGLISH):
        return await _add_words(turn, words, names[choice])


def _own_list(shelf: Shelf, list_id: int) -> int:
    if list_id != EVERY_LIST and all(each.id != list_id for each in shelf.lists):
        raise NotAllowedError(_(STALE_BUTTON))
    return list_id
