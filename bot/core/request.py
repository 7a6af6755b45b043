"""What a message asks for, as a typed value. Readers mark words; a field's type parses them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Any, ClassVar, Self, cast

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_snake

from bot.core.route import Route

Marks = Mapping[str, Sequence[str]]
"""For each field, the stretches of the message that give it."""
UNMARKED = ""
"""Where the tagger's marks keep the rest of the words."""
_POINTS_BACK = re.compile(
    r"(?i)\b(?:it|(?<!note )(?<!remember )that|this|them|those|these|the (?:answer|ingredients))\b"
)


@dataclass(frozen=True)
class Parse:
    """Annotates a field with how its words become its value. None means that they do not."""

    parser: Callable[..., Any] = str
    dated: bool = False
    """The parser takes today's date as well."""
    joint: str = " "
    """Goes between the stretches of a field that was marked more than once."""
    free: bool = False
    """Any words parse, so parsing is no sign that a message answers a question about it."""

    def __call__(self, stretches: Sequence[str], today: date) -> Any:
        text = self.joint.join(stretches)
        return self.parser(text, today) if self.dated else self.parser(text)


class Request(BaseModel):
    """A subclass's name in snake case is its kind in examples, rules and `pocketdesk route`.

    Give every field a default, since a message may lack any. One with no `Parse` is plain words.
    """

    model_config = ConfigDict(frozen=True, defer_build=True, arbitrary_types_allowed=True)

    route: ClassVar[Route | None] = Route.CHAT
    """None continues the previous turn's."""
    quick: ClassVar[bool] = True
    """Answered at once and in words, so that it can share a reply with others."""
    oblique: ClassVar[bool] = False
    """Its wording may as well be the answer to a question: "buy milk", "check the weather"."""
    looks: ClassVar[bool] = False
    """It only shows something, so it needs little certainty."""
    erases: ClassVar[bool] = False
    """It removes or overwrites something stored."""
    exact: ClassVar[bool] = False
    """A number outside its fields would make its result wrong, so that is no reading."""
    continues: ClassVar[tuple[str, ...]] = ()
    """The fragments that mean this request after a turn on its route."""

    words: str = Field("", exclude=True)
    """The part of the message that asked for it."""
    marks: Marks = Field({}, exclude=True)
    hunch: bool = Field(False, exclude=True)
    """The words alone do not make it this request. Decline it unless saved data bears it out."""

    @property
    def points_back(self) -> bool:
        """Whether it may be about what an earlier request of its message makes."""
        return _POINTS_BACK.search(self.words) is not None

    @classmethod
    def kind(cls) -> str:
        return to_snake(cls.__name__)

    @classmethod
    @cache
    def parsers(cls) -> dict[str, Parse]:
        return {
            name: next((m for m in field.metadata if isinstance(m, Parse)), Parse(free=True))
            for name, field in cls.model_fields.items()
            if not field.exclude
        }

    @classmethod
    def read(cls, words: str, marks: Marks, today: date) -> Self | None:
        """The request that these marks give, or None if one of them does not parse."""
        parsers = cls.parsers()
        values = {name: parsers[name](marks[name], today) for name in marks if name in parsers}
        if any(value is None for value in values.values()):
            return None
        return cast(Self, cls.model_construct(words=words, marks=marks, **values))

    @classmethod
    def from_words(cls, words: str, today: date) -> Self | None:
        """For a message that was only said to be of this kind, with nothing marked."""
        return cls.read(words, {}, today)


class Spoken(Request):
    """A request that carries its words to a model, the page editor or the workspace."""

    quick = False
    oblique = True
