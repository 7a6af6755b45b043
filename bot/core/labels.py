"""The words for states and choices, which are stored in English."""

from bot.core.record import Handling
from bot.core.registry import Permission
from bot.core.translation import pgettext


def of_status(status: str) -> str:
    """Of a turn or an approval."""
    return {
        "done": pgettext("status", "done"),
        "waiting": pgettext("status", "waiting"),
        "refused": pgettext("status", "refused"),
        "failed": pgettext("status", "failed"),
        "stopped": pgettext("status", "stopped"),
        "running": pgettext("status", "running"),
        "pending": pgettext("status", "pending"),
        "approved": pgettext("status", "approved"),
        "denied": pgettext("status", "denied"),
        "expired": pgettext("status", "expired"),
        "replaced": pgettext("status", "replaced"),
        "withdrawn": pgettext("status", "withdrawn"),
        "unknown": pgettext("status", "outcome unknown"),
    }[status]


def of_handling(handling: Handling) -> str:
    return {
        Handling.FIXED: pgettext("handled as", "a fixed reply"),
        Handling.LOOKUP: pgettext("handled as", "a saved-data lookup"),
        Handling.ACTION: pgettext("handled as", "an action"),
        Handling.CONVERSATION: pgettext("handled as", "conversation"),
    }[handling]


def of_permission(permission: Permission) -> str:
    return {
        Permission.ASK: pgettext("permission", "ask"),
        Permission.ALLOW: pgettext("permission", "allow"),
        Permission.OFF: pgettext("permission", "off"),
    }[permission]
