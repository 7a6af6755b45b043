"""Seeded properties of reading a zip and of carrying a change to another page."""

import random
from contextlib import suppress

from bot.core.errors import PocketdeskError
from bot.pages.site.sharing import _same_change
from bot.pages.source import splice
from bot.pages.upload import read_zip, zipped

FILES = {"index.html": b"<h1>Hello</h1>" * 9, "a/b.html": b"<p>B", "a/c.css": b"p { color: red }"}


def test_a_damaged_zip_is_refused_or_gives_only_true_contents():
    dice, whole = random.Random(1), zipped(FILES)
    for _ in range(600):
        data = bytearray(whole)
        for _ in range(dice.randint(1, 3)):
            data[dice.randrange(len(data))] = dice.randrange(256)
        with suppress(PocketdeskError):
            site, _ = read_zip("x.zip", bytes(data))
            assert set(site.files.values()) <= set(FILES.values())


def test_a_carried_change_leaves_what_the_other_page_has_of_its_own():
    dice, carried = random.Random(2), 0
    for _ in range(300):
        parts = [f"<p>{number}</p>\n" for number in range(12)]
        changed, at = parts[:], dice.randrange(2, 10)
        changed[at : at + dice.randint(0, 2)] = dice.choice([["<hr>\n"], ["<p>new</p>\n"] * 2])
        own = "<h2>Its own</h2>"
        other = own + "".join(parts) + own
        if found := _same_change("".join(parts), "".join(changed), other):
            carried += 1
            assert splice(other, [found]) == own + "".join(changed) + own
    assert carried == 300
