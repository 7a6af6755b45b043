"""The host signs a text itself: a small model, given the name, works it into the story."""

from dataclasses import dataclass

from bot.language.phrasebook import Phrasebook, pattern
from bot.language.phrasing import bare, unquoted

PHRASES = Phrasebook(__package__)


@dataclass(frozen=True)
class Signature:
    name: str
    farewell: str = ""

    def under(self, text: str, old_name: str = "") -> str:
        """The text with this signature in place of any that it has."""
        text = text.strip()
        for name in filter(None, (old_name, self.name)):
            text = text.removesuffix(f"\n{name}").rstrip()
        body, farewell, rest = text, self.farewell, ""
        if found := list(pattern(PHRASES.source("sign_off")).finditer(text)):
            last = found[-1]
            body, rest = text[: last.start()].rstrip(), text[last.end() :]
            farewell = farewell or last["farewell"]
        body = pattern(PHRASES.source("own_blank")).sub(lambda _: self.name, body)
        return (
            f"{body}\n\n{farewell},\n{self.name}{rest}"
            if farewell
            else f"{body}\n\n{self.name}{rest}"
        )


def asked_for(words: str, own_name: str) -> tuple[Signature | None, str]:
    """The signature that these words ask for, and what else they ask."""
    asked = bare(words)
    if not (found := PHRASES.find("signing", asked)):
        return None, words
    name = unquoted(found["name"])
    if PHRASES.whole("oneself", name):
        name = own_name
    elif PHRASES.start("no_name", name):
        name = name[0].upper() + name[1:]
    elif name.islower():
        name = name.title().replace(" And ", " and ").replace("'S", "'s")
    after = asked[found.end() :]
    rest = asked[: found.start()] + ("" if after.lstrip(", ").startswith("not ") else after)
    return Signature(name, (found["farewell"] or "").capitalize()), bare(rest.lstrip(",;.! "))
