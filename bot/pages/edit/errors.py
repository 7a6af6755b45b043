from bot.core.errors import PocketdeskError


class EditError(PocketdeskError):
    """Why a change was not made."""
