import pytest

from bot.core.route import Route
from bot.language.phrasing import spoken
from bot.skills.record import phrases


def is_challenge(text):
    names = ("whether", "why", "dispute", "correction")
    return any(phrases.PHRASES.whole(name, spoken(text)) for name in names)


@pytest.mark.parametrize(
    "text",
    [
        "Why did you make that a task?",
        "why did u add it to my list",
        "why'd you save that as a note?",
        "why did you create a task instead of editing the page?",
        "why didn't you change the page",
        "how come that became a reminder",
        "you didn’t edit the page, did you?",
        "you didnt actually change anything",
        "wait, did you just run a command?",
        "so you made a task instead of editing the page?",
        "did you save that?",
        "was the page updated?",
        "what did you just do??",
        "that's not what I asked for",
        "I didn't ask for a reminder",
        "that wasn't a task",
    ],
)
def test_challenges(text):
    assert is_challenge(text)


@pytest.mark.parametrize(
    "text",
    [
        "did you know that owls can't move their eyes?",
        "why did you say Paris?",
        "why did Rome fall",
        "did you add the prices?",
        "no, I meant the footer",
        "I meant 6pm",
        "I wanted a page for my bakery",
        "make that a note",
        "what did you do today",
        "no",
    ],
)
def test_what_belongs_to_other_skills(text):
    assert not is_challenge(text)


@pytest.mark.parametrize(
    ("text", "route"),
    [
        ("no, I meant the page", Route.DRAFT_EDIT),
        ("No! I meant on the website, not a task", Route.DRAFT_EDIT),
        ("that was meant for the draft", Route.DRAFT_EDIT),
        ("no I meant edit the page", Route.DRAFT_EDIT),
        ("no, the page", Route.DRAFT_EDIT),
        ("sorry I meant a new page", Route.DRAFT_NEW),
        ("not a task, a reminder", Route.REMINDER),
        ("no, that should be a note", Route.NOTE),
        ("make that a to-do instead", Route.TODO),
        ("no, I meant the shopping list", Route.TODO),
        ("no I meant the file", Route.ACTION),
        ("I meant search the web", Route.SEARCH),
        ("I was just asking", Route.CHAT),
    ],
)
def test_corrections(text, route):
    assert phrases.corrected_to(spoken(text)) is route
