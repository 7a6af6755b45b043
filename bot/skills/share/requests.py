from typing import Annotated, ClassVar

from bot.core.request import Parse, Request
from bot.core.route import Route
from bot.language.naming import Target
from bot.skills.notes.requests import Which
from bot.skills.todos.requests import ListName


class _Sending(Request):
    route: ClassVar[Route] = Route.DRAFT_SHARE
    quick = False

    group: str = ""


class SendDraft(_Sending):
    pass


class SendList(_Sending):
    route = Route.TODO

    list_name: ListName = ""


class PickList(SendList):
    """The typed answer to "Which list?". Words that name none are declined."""

    list_name: Annotated[str, Parse()] = ""


class SendNote(_Sending):
    route = Route.NOTE

    which: Which = Target()


class PickGroup(Request):
    """The typed answer to "Which group?". Words that name none are declined."""

    route = None
    quick = False

    button: str = ""
    group: Annotated[str, Parse()] = ""


class SendIt(_Sending):
    """The list, note or draft that was last in hand."""


class SendUpdate(_Sending):
    """To the group that has a copy of the draft."""


class TakeBack(_Sending):
    whose: str = ""
