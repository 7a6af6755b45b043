from bot.core.request import Request
from bot.core.route import Route


class OfADraft(Request):
    quick = False

    name: str = ""
    """Which draft, where it is not the one in hand."""


class AsPdf(OfADraft):
    route = Route.DRAFT_SHARE


class Publish(OfADraft):
    route = Route.DRAFT_SHARE


class TakeDown(OfADraft):
    route = Route.DRAFT_SHARE


class WhereLive(OfADraft):
    looks = True


class WhoChanged(Request):
    quick = False
    looks = True

    about: str = ""
    whose: str = ""
