from bot.core.errors import PocketdeskError


class EditError(PocketdeskError):
    """Why a change was not made."""


class Unseen(EditError):
    """The change did not show at this width. It may at another."""


class NotFound(Unseen):
    phrase = ""
