"""Lists as the person sees them, and what their numbers mean afterwards."""

from dataclasses import dataclass

from bot.core.record import Handling
from bot.core.reply import Button, Reply, Span, Text, bold, excerpt, pieces, strike
from bot.core.translation import _
from bot.skills.everyday.paging import Page, in_rows
from bot.skills.everyday.turns import tapped_message
from bot.skills.outcome import Outcome
from bot.skills.todos import wording
from bot.skills.todos.names import TASKS, title
from bot.skills.turn import Turn
from storage import todos
from storage.todos import Item, TodoList

ABILITY = "todos"
SEEN = "todos seen"
CURRENT = "todo list"
EVERY_LIST = 0
PAGE_SIZE = 20
_IN_OVERVIEW = 10


@dataclass(frozen=True)
class Shelf:
    """A chat's lists and all their items."""

    lists: list[TodoList]
    items: list[Item]

    @staticmethod
    async def of(turn: Turn) -> "Shelf":
        chat_id = turn.place.chat_id
        return Shelf(await todos.lists(turn.db, chat_id), await todos.items(turn.db, chat_id))

    def named(self, name: str | None) -> TodoList | None:
        return next((each for each in self.lists if each.name == name), None)

    def name_of(self, list_id: int) -> str:
        return next((each.name for each in self.lists if each.id == list_id), TASKS)

    def on(self, list_id: int) -> list[Item]:
        chosen = [item for item in self.items if list_id in (EVERY_LIST, item.list_id)]
        return sorted(chosen, key=lambda item: item.list_id)

    @property
    def names(self) -> list[str]:
        """Of the lists that have items, and of the newest few, which may be waiting for some."""
        return [each.name for each in dict.fromkeys(self.in_use + self.lists[-5:])]

    @property
    def in_use(self) -> list[TodoList]:
        used = {item.list_id for item in self.items}
        return [each for each in self.lists if each.id in used]


async def list_reply(
    turn: Turn, list_id: int, lead: Text = "", page_number: int = 0, undo: Button | None = None
) -> Reply:
    """Show a list under numbers, which later messages may use."""
    shelf = await Shelf.of(turn)
    items = shelf.on(list_id)
    await turn.remember(SEEN, [item.id for item in items])
    if list_id != EVERY_LIST:
        await turn.remember(CURRENT, shelf.name_of(list_id))
    page = Page(len(items), PAGE_SIZE, page_number)
    text: list[str | Span] = [*pieces(lead)] if lead else []
    ticks, heading = [], None
    for number, item in list(enumerate(items, 1))[page.items]:
        if item.list_id != heading:
            text += ["\n\n"] if text else []
            text += [
                bold(title(shelf.name_of(item.list_id))),
                page.label if heading is None else "",
            ]
            heading = item.list_id
        text += [f"\n{number}. ", *([strike(item.text), " ✓"] if item.done else [item.text])]
        data = f"todo:{list_id}:{page.number}:{item.id}:{int(not item.done)}:tick"
        ticks.append(
            Button(f"{'✅' if item.done else '☐'} {number}. {excerpt(item.text, 22)}", data)
        )
    if not items:
        text += ["\n\n" if text else "", _nothing(shelf, list_id)]
    last_row = [undo] if undo else []
    if any(item.done for item in items):
        # Translators: a button that removes the ticked items.
        last_row.append(Button(_("Clear finished"), f"todo:{list_id}:sweep"))
    others = [] if lead or list_id == EVERY_LIST else _list_buttons(shelf, but=list_id)
    rows = (
        in_rows(ticks, 2)
        + page.buttons(f"todo:{list_id}:{{}}:show")
        + in_rows(last_row + others, 3)
    )
    return Reply(text, rows, replaces=tapped_message(turn))


async def show(turn: Turn, list_id: int, lead: Text = "", page_number: int = 0) -> Outcome:
    reply = await list_reply(turn, list_id, lead, page_number)
    # Translators: completes “I …”.
    return Outcome([reply], Handling.LOOKUP, tool=ABILITY, summary=_("showed a list"))


async def overview(turn: Turn) -> tuple[list[str | Span], list[list[Button]]]:
    """The open tasks, and a button to each list that has anything open."""
    shelf = await Shelf.of(turn)
    tasks = [item for item in shelf.items if not item.done and shelf.name_of(item.list_id) == TASKS]
    text: list[str | Span] = ["\n\n", bold(title(TASKS))] if tasks else []
    text += [f"\n☐ {excerpt(item.text, 100)}" for item in tasks[:_IN_OVERVIEW]]
    if len(tasks) > _IN_OVERVIEW:
        text.append("\n" + _("And {count} more.", count=len(tasks) - _IN_OVERVIEW))
    return text, in_rows(_list_buttons(shelf), 3)


def _list_buttons(shelf: Shelf, but: int = EVERY_LIST) -> list[Button]:
    left = {each: sum(not item.done for item in shelf.on(each.id)) for each in shelf.in_use}
    return [
        Button(f"{title(each.name)} ({count})", f"todo:{each.id}:0:show")
        for each, count in left.items()
        if count and each.id != but
    ][:9]


def _nothing(shelf: Shelf, list_id: int) -> str:
    if list_id == EVERY_LIST:
        return _("Your lists are empty. Try “add milk to the shopping list”.")
    return wording.empty(shelf.name_of(list_id))
