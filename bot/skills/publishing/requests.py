from bot.core.request import Request
from bot.core.route import Route


class _OfADraft(Request):
    quick = False

    name: str = ""
    """Which draft, where it is not the one in hand."""


class AsPdf(_OfADraft):
    route = Route.DRAFT_SHARE


class Publish(_OfADraft):
    route = Route.DRAFT_SHARE


class TakeDown(_OfADraft):
    route = Route.DRAFT_SHARE


class WhereLive(_OfADraft):
    looks = True


class WhoChanged(Request):
    quick = False
    looks = True

    about: str = ""
    whose: str = ""
