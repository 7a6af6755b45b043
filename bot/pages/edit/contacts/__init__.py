"""A phone number, WhatsApp, email, address or account: set, added, linked or taken off."""

from bot.pages.edit.contacts.adding import added
from bot.pages.edit.contacts.finding import noun_of
from bot.pages.edit.contacts.removing import remove_contact
from bot.pages.edit.contacts.setting import set_contact

__all__ = ["added", "noun_of", "remove_contact", "set_contact"]
