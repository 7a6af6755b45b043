from typing import Annotated

from bot.core.request import Parse, Request
from bot.core.route import Route
from bot.skills.record.phrases import agrees, chosen_route


class AskWhy(Request):
    """ "Why did you make that a task?" """


class AskWhether(Request):
    """ "You didn't edit the page, did you?" """


class Dispute(Request):
    """ "That's not what I meant." """


class Correction(Request):
    """ "No, I meant the page." """

    meant: Annotated[Route | None, Parse(chosen_route)] = None


class Redo(Request):
    """The answer to an offer to run an earlier message on another route."""

    turn_id: Annotated[int, Parse(int)] = 0
    meant: Annotated[Route, Parse(Route)] = Route.CHAT
    agreed: Annotated[bool, Parse(agrees)] = False
