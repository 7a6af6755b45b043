"""Words about the last edit, or that ask for none."""

from typing import TYPE_CHECKING

from bot.pages.edit import english
from bot.pages.edit.requests.base import Edit
from bot.pages.edit.wish import IT, Wish
from bot.pages.lexicon import (
    says,
)

if TYPE_CHECKING:
    from bot.pages.edit.glance import Glance


class RepeatEdit(Edit):
    """ "More", "a bit less", "same for the footer"."""

    def meant(self, page: "Glance") -> list[Wish]:
        if self.part not in ("", IT):
            return [Wish("again", self.part)]
        if english.whole(self.words, english.VERBS) is None:  # An unread word may say "less".
            return [Wish("unclear")]
        amount = -0.5 if says("less", self.gist) else 0.5 if says("slightly", self.gist) else 1
        return [Wish("again", IT, amount=amount)]


class CorrectEdit(Edit):
    """The last edit was misread. With a part, it was meant for that one."""

    def meant(self, page: "Glance") -> list[Wish]:
        return [Wish("again", self.part)] if self.part not in ("", IT) else []


class FaultPart(Edit):
    """Something is wrong with it, and nothing says what to do."""

    def meant(self, page: "Glance") -> list[Wish]:
        return [Wish("fault", self.part)]


class Remark(Edit):
    exact = False

    def meant(self, page: "Glance") -> list[Wish]:
        return []
