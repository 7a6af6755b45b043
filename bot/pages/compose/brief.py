"""What a request said, sorted."""

from dataclasses import dataclass, field

from bot.core.translation import ENGLISH
from bot.language.tongue import reading
from bot.pages.compose.language import gist
from bot.pages.compose.opening import PageKind
from bot.pages.compose.section import Item, Section, section
from bot.pages.facts import Fact, Kind
from bot.pages.hours import Hours
from bot.pages.prices import sign_in, sign_of


@dataclass
class Brief:
    request: str
    kind: PageKind
    name: str = ""
    subject: str = ""
    style: str = ""
    sections: list[Section] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    """When, where and how to get in touch, each given on its own."""
    priced: list[Item] = field(default_factory=list)
    offered: list[Item] = field(default_factory=list)
    timed: list[Item] = field(default_factory=list)
    notes: list[Item] = field(default_factory=list)
    """Every other detail, in the user's words."""
    hours: Hours = field(default_factory=Hours)
    beside_hours: str = ""
    """The request without them."""
    regions: list[str] = field(default_factory=list)
    """The countries that its phone numbers and its money may belong to."""
    unused: list[str] = field(default_factory=list)
    """Remarks that have no place on the page."""
    is_chatty: bool = False
    """It talks to the bot, so a stray clause is likelier talk than words for the page."""
    language: str = ENGLISH
    """The page's."""
    tongue: str = ENGLISH
    """The request's."""

    def gist(self, words: str) -> str:
        """Of words from the request."""
        with reading(self.tongue):
            return gist(words)

    @property
    def sign(self) -> str:
        return sign_in(self.request) or sign_of(self.regions[0] if self.regions else "")

    def find(self, name: str) -> Section | None:
        return next((each for each in self.sections if each.design.name == name), None)

    def need(self, name: str) -> Section:
        if not (found := self.find(name)):
            self.sections.append(found := section(name))
        return found

    def given(self, kinds: tuple[Kind, ...]) -> list[Fact]:
        unique = {(fact.label, fact.text): fact for fact in self.facts if fact.kind in kinds}
        return list(unique.values())
