from collections.abc import Sequence
from datetime import date
from typing import Annotated, ClassVar, Self

from bot.core.request import Parse, Request
from bot.core.route import Route
from bot.language.naming import Target, read_target
from bot.skills.todos.items import split_items
from bot.skills.todos.names import SHOPPING, one_name

Items = Annotated[Sequence[str], Parse(split_items, joint=", ", free=True)]
Which = Annotated[Target, Parse(read_target, joint=", ", free=True)]
ListName = Annotated[str, Parse(one_name, joint="\0", free=True)]


class ListRequest(Request):
    route = Route.TODO

    list_name: ListName = ""


class AddItems(ListRequest):
    continues: ClassVar[tuple[str, ...]] = ("item",)

    items: Items = ()

    @classmethod
    def from_words(cls, words: str, today: date) -> Self | None:
        return cls.read(words, {"items": [words]}, today)


class AddPurchase(AddItems):
    continues = ()
    oblique = True

    list_name: ListName = SHOPPING


class StartList(AddItems):
    continues = ()


class MaybeItem(Request):
    """Bare words after a turn on the lists, which could be an item or something else."""

    route = Route.TODO
    continues = ("bare", "pick")
    oblique = True


class ShowList(ListRequest):
    looks = True

    list_name: Annotated[str, Parse(lambda names: one_name(names) or "", joint="\0")] = ""


class ShowLists(ShowList):
    pass


class ClearList(ListRequest):
    erases = True


class ClearFinished(ListRequest):
    erases = True


class ItemRequest(ListRequest):
    which: Which = Target()


class CheckList(ItemRequest):
    looks = True


class RemoveItems(ItemRequest):
    erases = True
    continues = ("drop",)


class TickItems(ItemRequest):
    continues = ("done",)
    oblique = True


class UntickItems(ItemRequest):
    pass


class MoveItems(ItemRequest):
    """The list is where they go."""

    erases = True


class RewordItem(ItemRequest):
    erases = True

    to: str = ""
