import pytest

from bot.pages.compose.page import compose

TART = """Ingredients:
- 3 pears
- 2 eggs

Steps:
1. Slice the pears.
2. Beat the eggs and pour them over.
3. Bake until golden. Enjoy your tart!"""


async def recipe(writer, request="recipe page for pear tart"):
    composed = await compose(writer, request, str)
    ingredients, _, method = composed.html.partition('id="ingredients"')[2].partition('id="method"')
    return ingredients, method, composed.caveats


@pytest.fixture(autouse=True)
def headline(ollama):
    ollama.says("Sweet and golden, every time.")


async def test_both_lists_come_from_one_answer(writer, ollama):
    ollama.says(TART)
    ingredients, method, caveats = await recipe(writer)
    assert "<li>2 eggs</li>" in ingredients
    assert "<li>Bake until golden</li>" in method
    assert (len(ollama.requests), caveats) == (2, [])


@pytest.mark.parametrize(
    "flawed",
    [
        TART.replace("Slice the pears", "Grease a tin"),
        TART.replace("2 eggs", "2 figs"),
        TART.replace("Beat the eggs", "Halve the rest"),
        TART.replace("- 2 eggs", "- 2 eggs\n- 1 pear tart"),
        TART.replace("3 pears", "3 pears, $2"),
        TART.replace("- 2 eggs", "- 2 eggs\n- 1 red pear, sliced\n- 2 ripe pears"),
    ],
)
async def test_a_flawed_recipe_is_asked_for_again(writer, ollama, flawed):
    ollama.says(flawed)
    ollama.says(TART.replace("golden", "set"))
    assert "Bake until set" in (await recipe(writer))[1]


async def test_a_fried_dish_that_sees_no_pan_is_asked_for_again(writer, ollama):
    ollama.says(TART)
    ollama.says(TART.replace("Bake", "Fry"))
    assert "Fry until golden" in (await recipe(writer, "recipe page for pear fritters"))[1]


async def test_a_list_that_keeps_going_in_circles_loses_its_repeats(writer, ollama):
    more = ["1 red pear", "1 small egg", "2 ripe pears", "Baking powder", "Cocoa powder"]
    ollama.default = TART.replace("- 2 eggs", "\n- ".join(["- 2 eggs", *more]))
    ingredients, _, _ = await recipe(writer)
    assert [each for each in more if each in ingredients] == ["Baking powder", "Cocoa powder"]


async def test_a_recipe_that_stops_short_is_not_shown(writer, ollama):
    ollama.says(TART, end="length")
    ollama.says(TART, end="length")
    _, method, caveats = await recipe(writer)
    assert "Slice" not in method
    assert caveats == ["The model gave me no usable words for: Ingredients, Method."]


@pytest.mark.parametrize(
    ("cooking", "preheats"), [("Bake", True), ("Fry", False), ("Add baking powder and fry", False)]
)
async def test_the_oven_is_heated_only_if_it_is_used(writer, ollama, cooking, preheats):
    ollama.says(TART.replace("Bake", cooking).replace("1. ", "1. Preheat the oven.\n1. "))
    assert ("Preheat" in (await recipe(writer))[1]) == preheats


async def test_given_ingredients_stay_as_given(writer, ollama):
    ollama.says(TART)
    request = "recipe page for pear tart. ingredients: 5 pears, 4 eggs"
    ingredients, method, _ = await recipe(writer, request)
    assert "5 pears" in ingredients
    assert "3 pears" not in ingredients
    assert "5 pears, 4 eggs" in ollama.prompt
    assert "Slice the pears" in method
