from typing import Annotated

from bot.core.request import Parse, Request, Spoken
from bot.core.route import Route


class NewPage(Spoken):
    route = Route.DRAFT_NEW


class SeveralPages(Spoken):
    route = Route.DRAFT_MULTI


class ChangeVersion(Spoken):
    route = Route.DRAFT_UNDO


class RepairDraft(Spoken):
    """Finish a page that came out cut short or broken."""


class _Housekeeping(Request):
    quick = False  # it waits for work on the draft


class ListDrafts(_Housekeeping):
    pass


class CloseDraft(_Housekeeping):
    pass


class RenameDraft(_Housekeeping):
    to: str = ""
    draft_id: Annotated[int, Parse(int)] = 0


class ShowDraft(_Housekeeping):
    name: str = ""


class DeleteDraft(_Housekeeping):
    name: str = ""
