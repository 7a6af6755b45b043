"""A recipe, written in one go: asked for apart, its ingredients and its steps do not agree."""

import re
from dataclasses import dataclass

from bot.language.phrasing import keywords
from bot.language.tongue import tongue
from bot.model.prompt import system, user
from bot.model.writer import Writer
from bot.pages.compose import answers
from bot.pages.compose.language import PHRASES, asking_for, tokens_a_word
from bot.pages.compose.section import Item, Section, capitalised
from bot.pages.compose.subject import Subject

_ROLE = system("You write short, simple recipes.")
_TOKENS = 520
_TEMPERATURES = (0.1, 0.5)
_STEPS = r"(?im)^.{0,40}\b{steps}\W*$"


@dataclass(frozen=True)
class _Recipe:
    ingredients: list[str]
    steps: list[str]

    @property
    def unused(self) -> int:
        """How many ingredients no step names."""
        used = _stems(" ".join(self.steps))
        return sum(not _stems(each) & used for each in self.ingredients)


async def write_recipe(
    writer: Writer, subject: Subject, known: answers.Known, ingredients: Section, method: Section
) -> None:
    """Fill whichever of the two the request left empty. A recipe that stops short is not used."""
    ask = (
        f'Write an easy recipe for homemade {subject.named}. Give a list of "Ingredients:" with '
        f'amounts, then short numbered "Steps:". {subject.facts}'
    )
    whole: list[_Recipe] = []
    for temperature in _TEMPERATURES:
        answer = await writer.write(
            [_ROLE, user(ask.strip() + asking_for(tongue()))],
            max_tokens=writer.profile.scaled(_TOKENS * min(2, tokens_a_word(tongue()))),
            temperature=temperature,
            repeat_penalty=1.0,
        )
        if not answer.cut_off and (recipe := _read(answer.text, known)):
            whole.append(recipe)
            if not recipe.unused:
                break
    best = min(whole, key=lambda each: each.unused, default=_Recipe([], []))
    for section, lines in ((ingredients, best.ingredients), (method, best.steps)):
        section.items = section.items or [Item(line, is_sample=True) for line in lines]
        section.unwritten = not section.items


def _read(answer: str, known: answers.Known) -> _Recipe | None:
    heading = PHRASES.expand(_STEPS)
    parts = re.split(heading, answer.replace("**", ""), maxsplit=1)
    if len(parts) < 2:
        return None
    ingredients, steps = (
        [capitalised(line.rstrip(".")) for line in answers.bullets(part)] for part in parts
    )
    # A recipe with a line left out would be wrong, so one bad line spoils it.
    if min(len(ingredients), len(steps)) < 2 or not all(map(known.allows, ingredients + steps)):
        return None
    return _Recipe(list(dict.fromkeys(ingredients)), steps)


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:5] for word in keywords(text.lower()) if word.isalpha()}
