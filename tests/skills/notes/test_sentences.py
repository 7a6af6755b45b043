import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.language.naming import LAST, Target
from bot.skills.notes.requests import (
    AppendNote,
    DeleteNote,
    EditNote,
    FindNotes,
    OpenNote,
    SaveNote,
)
from tests.support.understanding import fields, requests

pytestmark = pytest.mark.needs("encoder")


@pytest.mark.parametrize(
    ("text", "request_"),
    [
        ("note that the server is down", SaveNote(text="the server is down")),
        ("note to self: buy less", SaveNote(text="buy less")),
        ("make a note that Bob owes me £20.", SaveNote(text="Bob owes me £20.")),
        ("take a note: what if we sold it?", SaveNote(text="what if we sold it?")),
        ("can you please remember that my size is 42?", SaveNote(text="my size is 42")),
        ("remember that Sam snores", SaveNote(text="Sam snores")),
        ("write this down - Joe’s the plumber", SaveNote(text="Joe’s the plumber")),
        ("add bay 4 to my notes", SaveNote(text="bay 4")),
        ("the gate code is 4412, remember that", SaveNote(text="the gate code is 4412")),
        ("note: add this to note 2", SaveNote(text="add this to note 2")),
        ("add a note: change note 2 to blue", SaveNote(text="change note 2 to blue")),
        ("take a note", SaveNote(text="")),
        ("save that recipe for later", SaveNote(text="that recipe")),
        ("save it as a note", SaveNote(text="it")),
        ("notes", FindNotes()),
        ("how many notes do i have?", FindNotes()),
        ("search my notes for wifi", FindNotes(about="wifi")),
        ("any notes on parking?", FindNotes(about="parking")),
        ("remember where I parked?", FindNotes(about="where I parked")),
        ("note 2", OpenNote(which=Target((2,)))),
        ("read my last note", OpenNote(which=Target((LAST,), by_position=True))),
        ("delete notes 2-4", DeleteNote(which=Target((2, 3, 4)))),
        ("forget what i said about tom", DeleteNote(which=Target(words="tom"))),
        ("change note 2 to Gate 9", EditNote(which=Target((2,)), text="Gate 9")),
        ("add alarm 77 to note 2", AppendNote(which=Target((2,)), text="alarm 77")),
    ],
)
def test_meaning(text, request_):
    assert fields(*requests(text)) == fields(request_)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.sampled_from(["note: ", "Note:", "jot down:\n", "remember this: "]), st.text())
def test_what_follows_a_colon_is_kept_exactly(opening, text):
    assert fields(*requests(opening + text)) == fields(SaveNote(text=text.strip()))
