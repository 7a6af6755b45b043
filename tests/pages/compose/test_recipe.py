import pytest

from bot.pages.compose.page import compose

TART = """Ingredients:
- 3 pears
- 2 eggs

Steps:
1. Slice the pears.
2. Beat the eggs and pour them over.
3. Bake until golden."""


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
        TART.replace("3 pears", "3 pears, $2"),
    ],
)
async def test_a_flawed_recipe_is_asked_for_again(writer, ollama, flawed):
    ollama.says(flawed)
    ollama.says(TART.replace("golden", "set"))
    assert "Bake until set" in (await recipe(writer))[1]


async def test_of_two_flawed_recipes_the_one_that_uses_more_of_its_list_is_kept(writer, ollama):
    ollama.says(TART.replace("- 2 eggs", "- 2 eggs\n- 1 quince"))
    ollama.says(TART.replace("- 2 eggs", "- 2 eggs\n- 1 leek\n- 2 limes"))
    assert "1 quince" in (await recipe(writer))[0]


async def test_a_recipe_that_stops_short_is_not_shown(writer, ollama):
    ollama.says(TART, end="length")
    ollama.says(TART, end="length")
    _, method, caveats = await recipe(writer)
    assert "Slice" not in method
    assert caveats == ["The model gave me no usable words for: Ingredients, Method."]


async def test_given_ingredients_stay_as_given(writer, ollama):
    ollama.says(TART)
    request = "recipe page for pear tart. ingredients: 5 pears, 4 eggs"
    ingredients, method, _ = await recipe(writer, request)
    assert "5 pears" in ingredients
    assert "3 pears" not in ingredients
    assert "5 pears, 4 eggs" in ollama.prompt
    assert "Slice the pears" in method
