"""The edit that a plain statement of facts amounts to. No tagger is needed to mark its words."""

from typing import TYPE_CHECKING

from bot.pages.edit import english
from bot.pages.edit.requests import Edit, SetWords
from bot.pages.edit.statements import Told, told_in, words_for
from bot.pages.edit.wish import Wish

if TYPE_CHECKING:
    from bot.pages.edit.glance import Glance


class StateFacts(SetWords):
    told: tuple[Told, ...] = ()

    def meant(self, page: "Glance") -> list[Wish]:
        return page.giving(self.words).telling(self.told)


def stated_facts(text: str) -> list[Edit]:
    """One edit for a list of rows and one for each other fact, as on a site each has its page."""
    told = [] if english.is_foreign() else told_in(text)
    if told and told[0].name:
        return [StateFacts(words=text.removeprefix(told[0].label).lstrip(": \n"), told=tuple(told))]
    return [StateFacts(words=words_for(each.value, text), told=(each,)) for each in told]
