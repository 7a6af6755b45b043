import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.route import Route
from bot.skills.todos.items import listed_in, split_items
from tests.support.understanding import requests

pytestmark = pytest.mark.needs("encoder")
VERBS = {
    "add_purchase": "add",
    "check_list": "look_for",
    "show_day": "today",
    "clear_finished": "clear_finished",
}


def read(text):
    def described(request):
        which = request.marks.get("which", ())
        words = ", ".join(getattr(request, "items", ()) or which)
        verb = VERBS.get(request.kind(), request.kind().partition("_")[0])
        return f"{verb} {words} @{getattr(request, 'list_name', '')}".replace("  ", " ")

    return "; ".join(map(described, requests(text, Route.TODO)))


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("todo buy stamps", "add buy stamps @to-do"),
        ("to do - renew passport", "add renew passport @to-do"),
        ("todo: check if the oven is on?", "add check if the oven is on? @to-do"),
        ("new task: list the bike online", "add list the bike online @to-do"),
        ("add take out the trash to my todo list", "add take out the trash @to-do"),
        ("add get the report done to my tasks", "add get the report done @to-do"),
        ("add to my shopping list: rice", "add rice @shopping"),
        ("add nails to hardware", "add nails @hardware"),
        ("add Dune to my books to read list 📚", "add Dune @books to read"),
        ("could you pop jam on the grocery list please?", "add jam @shopping"),
        ("if tea isn't on the shopping list then add it", "add tea @shopping"),
        ("we're out of coffee", "add coffee @shopping"),
        ("I have to pick up the kids", "add pick up the kids @"),
        ("butter too", "add butter @"),
        ("make a packing list with socks", "start socks @packing"),
        (
            "add jam to the shopping list and call Al to my todos",
            "add jam @shopping; add call Al @to-do",
        ),
        ("we need jam, put it on the shopping list", "add jam @shopping"),
        ("done 2 and 3", "tick 2 and 3 @"),
        ("finished the second one", "tick the second one @"),
        ("cross jam off the shopping list", "tick jam @shopping"),
        ("i bought milk", "tick milk @"),
        ("2 isn't done yet", "untick 2 @"),
        ("we don't need jam on the shopping list any more", "remove jam @shopping"),
        ("take jam off the list and add tea", "remove jam @; add tea @"),
        ("delete all done items from the shopping list", "clear_finished @shopping"),
        ("get rid of the hardware list", "clear @hardware"),
        ("show me my tasks", "show @to-do"),
        ("shopping list", "show @shopping"),
        ("what's left", "show @"),
        ("do we need eggs?", "look_for eggs @"),
        ("what's on today", "today @"),
        ("don't add milk to the list", "chat @"),
        ("run through everything that is on my shopping list", "show @shopping"),
    ],
)
def test_meaning(text, meaning):
    assert read(text) == meaning
    if ":" not in text and " - " not in text:  # after a label, the words are kept as they are
        for typed in (f"{text}.", f"Hey, {text}, thanks!", text.upper(), text.replace(" ", "  ")):
            assert read(typed).lower() == meaning.lower(), typed


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("milk, eggs, and bread", ["milk", "eggs", "bread"]),
        ("mac and cheese and M&M's", ["mac and cheese", "M&M's"]),
        ("call mum and dad", ["call mum and dad"]),
        ("email Bob, Alice and Tom", ["email Bob, Alice and Tom"]),
        ("buy milk, call mum and pay rent", ["buy milk", "call mum", "pay rent"]),
        (
            '"salt and pepper", 1,000 nails (long, thin)',
            ["salt and pepper", "1,000 nails (long, thin)"],
        ),
        ("- tea and cake\n2. jam", ["tea and cake", "jam"]),
    ],
)
def test_items(text, items):
    assert split_items(text) == items


RECIPE = """Here you go.

**Ingredients:**
- 2 eggs
- 1 cup flour, sifted

Steps
1. Mix.
2. Fry.
"""


@pytest.mark.parametrize(
    ("text", "noun", "items"),
    [
        (RECIPE, "ingredients", ["2 eggs", "1 cup flour, sifted"]),
        (RECIPE, "steps", ["Mix", "Fry"]),
        (RECIPE, "", []),
        ("Ingredients: rice, peas and stock.", "ingredients", ["rice", "peas", "stock"]),
        ("Take:\n* a hat\n* a map", "things", ["a hat", "a map"]),
        ("Paris is in France.", "ingredients", []),
    ],
)
def test_a_list_inside_an_answer(text, noun, items):
    assert listed_in(text, noun) == items


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(st.text("ab ,;&\n", max_size=40))
def test_splitting_loses_no_letter(text):
    assert "".join(filter(str.isalpha, "".join(split_items(text)))) == "".join(
        filter(str.isalpha, text)
    )
