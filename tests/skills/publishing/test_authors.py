import re

import pytest

PAGE = b"<title>Club</title><h1>Hello</h1><p>Mondays</p>"


@pytest.fixture
async def club(desk, ann):
    """Ann's draft, whose copy in a group Bob has edited twice and then undone once."""
    bob = desk.person(2, "Bob")
    group = await desk.group("Readers", ann, bob, privacy=False)
    await ann.send_document("club.html", PAGE)
    await ann.say("send the draft to Readers")
    for words in ('replace "Hello" with "Hi"', 'replace "Mondays" with "Fridays"', "undo"):
        await bob.at(group).say(f"@{desk.api.username} {words}")
    return bob.at(group)


async def test_who_changed_what(desk, ann, club, ollama):
    in_group = (await club.say(f"@{desk.api.username} who changed what?")).text
    assert re.search(
        r"1\. Ann: .*\n2\. Bob: .*Hi.*\d\)\n3\. Bob: .*Fridays.*since undone", in_group
    )
    in_private = (await ann.say("who changed what?")).text
    assert re.search(r"Club\n1\. Ann: .*\n\nThe copy in Readers\n.*\n2\. Bob", in_private)
    assert not ollama.requests


async def test_one_person_or_one_part(ann, club):
    his = (await ann.say("what did bob change?")).text
    assert "2. Bob" in his and "Ann:" not in his
    assert "No change in my record" in (await ann.say("who changed the logo?")).text
