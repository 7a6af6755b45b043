"""A recipe, written in one go: asked for apart, its ingredients and its steps do not agree."""

import re
from dataclasses import dataclass

from bot.model.prompt import system, user
from bot.model.writer import Writer
from bot.pages.compose import answers
from bot.pages.compose.library import any_of
from bot.pages.compose.section import Item, Section, capitalised
from bot.pages.compose.subject import Subject

_ROLE = system("You write short, simple recipes.")
_TOKENS = 520
_TEMPERATURES = (0.1, 0.5)
_STEPS = re.compile(r"(?im)^.{0,40}\b(?:steps|method|instructions|directions)\W*$")
_SIGN_OFF = re.compile(r"(?:\. Enjoy\b.*|[.\"]{1,9})$")
_NEEDS_THE_OVEN = re.compile(r"(?i)\b(?:oven|bake|baking(?! powder| soda)|roast|broil|grill)")
_FRIED_DISH = any_of("pancake crepe crêpe fritter omelette omelet fried fry stir-fry")
_NEEDS_A_PAN = any_of("pan skillet griddle wok fry frying fryer flip")
_STAPLES = any_of("egg flour butter milk sugar oil onion garlic cream cheese rice")
_FAMILIES = ("powder", "oil", "sugar", "sauce", "juice", "pepper", "cheese", "flour", "seed")


@dataclass(frozen=True)
class _Recipe:
    ingredients: list[str]
    steps: list[str]

    @property
    def nouns(self) -> list[str]:
        """What each ingredient is: the "pear" of "2 ripe pears, sliced"."""
        return [re.sub(r"^[^,]* |s?(?:,.*)?$", "", each) for each in self.ingredients]

    def flaws(self, dish: str) -> int:
        """What only one list has, a ready-made dish, a list in circles, frying without a pan."""
        listed, used = (_stems(" ".join(each)) for each in (self.ingredients, self.steps))
        # The last step names the dish itself: "Serve the soup".
        cooked = _stems(" ".join(_STAPLES.findall(" ".join(self.steps[:-1]))))
        *made_of, _ = dish.split()
        # "Mix the ingredients" uses the eggs without naming them.
        needed = _stems(" ".join(made_of)) | (set() if "ingre" in used else {"egg"})
        unused = needed & (listed - used)
        is_bought = bool(made_of) and any(dish.lower() in each.lower() for each in self.ingredients)
        # One repeat is usual: baking powder and cocoa powder.
        circles = len(self.nouns) - len(set(self.nouns)) > 1
        unfried = bool(_FRIED_DISH.search(dish)) and not _NEEDS_A_PAN.search(" ".join(self.steps))
        return len((cooked - listed) | unused) + is_bought + circles + 2 * unfried

    def shopping_list(self) -> list[str]:
        """The ingredients, less those that a list going in circles names again."""
        nouns = self.nouns
        again = [n for n, noun in enumerate(nouns) if noun in nouns[:n] and noun not in _FAMILIES]
        return [each for n, each in enumerate(self.ingredients) if n not in again or len(again) < 3]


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
            [_ROLE, user(ask.strip())],
            max_tokens=_TOKENS,
            temperature=temperature,
            repeat_penalty=1.0,
        )
        if not answer.cut_off and (recipe := _read(answer.text, known)):
            whole.append(recipe)
            if not recipe.flaws(subject.named):
                break
    best = min(whole, key=lambda each: each.flaws(subject.named), default=_Recipe([], []))
    for section, lines in ((ingredients, best.shopping_list()), (method, best.steps)):
        section.items = section.items or [Item(line, is_sample=True) for line in lines]
        section.unwritten = not section.items


def _read(answer: str, known: answers.Known) -> _Recipe | None:
    parts = _STEPS.split(answer.replace("**", ""), maxsplit=1)
    if len(parts) < 2:
        return None
    ingredients, steps = (
        [capitalised(_SIGN_OFF.sub("", line)) for line in answers.bullets(part)] for part in parts
    )
    # A recipe with a line left out would be wrong, so one bad line spoils it.
    if min(len(ingredients), len(steps)) < 2 or not all(map(known.allows, ingredients + steps)):
        return None
    if steps[0].startswith("Preheat") and "oven" in steps[0]:
        steps = steps if _NEEDS_THE_OVEN.search(" ".join(steps[1:])) else steps[1:]
    return _Recipe(list(dict.fromkeys(ingredients)), steps)


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:5] for word in re.findall(r"\w{3,}", text.lower())}
