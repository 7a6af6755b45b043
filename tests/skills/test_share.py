from pathlib import Path

import pytest

from bot.skills.share import names
from storage.people import Group

BAKERY = (Path(__file__).parents[1] / "pages/fixtures/bakery.html").read_bytes()


@pytest.fixture
async def drafted(ann):
    return await ann.send_document("bakery.html", BAKERY)


def documents(chat):
    return [message for message in chat.visible if message.file and message.file.kind == "document"]


@pytest.mark.needs("chromium")
async def test_a_draft_goes_to_a_group_is_edited_there_together_and_comes_back(ann, desk, ollama):
    bob, cat = desk.person(2, "Bob"), desk.person(3, "Cat")
    club = await desk.group("Book club 📚", ann, bob, cat)
    await ann.say("tell me a joke about my secret plan")
    await ann.send_document("bakery.html", BAKERY)

    assert "Sent to Book club" in (await ann.say("send the draft to book club")).text
    _, picture, sent = club.visible
    assert (picture.file.kind, sent.file.data) == ("photo", BAKERY)
    assert "Ann sent this" in sent.text

    bob.at(club).raw.say("make the header blue", reply_to=sent)
    await cat.at(club).say("change $7 to $9", reply_to=sent)
    _, by_bob, by_cat = documents(club)
    assert "Bob" in by_bob.text
    assert "Cat" in by_cat.text
    assert by_cat.button("Undo")
    assert by_bob.file.data != BAKERY
    assert by_cat.file.data == by_bob.file.data.replace(b"$7", b"$9")

    bob = bob.at(club)
    upgraded = bob.raw.upgrade()
    await desk.restart()
    theirs = (await bob.say(f"/ask@{desk.api.username} change $3 to $4")).document.data
    assert theirs == by_cat.file.data.replace(b"$3", b"$4")

    assert (await ann.say("show me the draft")).document.data == BAKERY
    assert (await ann.say("take the group's version back")).document.data == theirs
    assert "secret" not in str([m.text for m in club.sent + upgraded.sent])


async def test_an_update_goes_on_top_of_the_groups_versions(ann, desk, drafted):
    club = await desk.group("Club", ann)
    await ann.say("/share club")
    await ann.say("/share club")
    assert [m.file.data for m in documents(club)] == [BAKERY, BAKERY]
    edited = (await ann.say("change $7 to $9")).document.data
    await ann.say("send an update")
    assert documents(club)[-1].file.data == edited
    assert (await ann.at(club).tap("Undo")).document.data == BAKERY


async def test_with_no_group_the_add_link_is_offered(ann, drafted):
    (offer,) = await ann.say("/share")
    assert "startgroup" in offer.button("Add me to a group").url


async def test_a_doubtful_name_gets_a_picker_of_the_senders_own_groups(ann, desk, drafted):
    smith, _ = await desk.group("Smith family", ann), await desk.group("Jones family", ann)
    await ann.at(await desk.group("Old family", ann)).leave()
    assert (await ann.say("send it to the family group")).buttons == [
        "Jones family",
        "Smith family",
    ]
    assert not documents(smith)
    assert "Sent to Smith family" in (await ann.tap("Smith family")).text


async def test_a_sender_outside_the_group_cannot_post_there(ann, desk):
    club, bob = await desk.group("Club", ann), await desk.member(2, "Bob")
    await bob.send_document("bakery.html", BAKERY)
    assert "aren't a member" in (await bob.say("/share club")).text
    assert "aren't a member" in (await bob.forge(f"share-to:1:0:{club.id}")).text
    assert not documents(club)


async def test_sent_is_said_only_after_telegram_accepted_it(ann, desk, api, drafted):
    club = await desk.group("Club", ann)
    api.faults.next("sendDocument", "error", times=2)
    (confirmation,) = await ann.say("/share club")
    assert documents(club)[0].at <= confirmation.at
    await ann.at(club).mute_bot()
    assert "couldn't send it to Club: I am not allowed" in (await ann.say("/share club")).text
    assert "could not send" in (await ann.say("/why")).text


async def test_a_slow_private_answer_stays_private_during_a_delivery(ann, desk, ollama, drafted):
    club = await desk.group("Club", ann)
    slow = ollama.stalls("A private matter indeed.", after=2)
    ann.raw.say("tell me a joke")
    await ann.sees("A private")
    ann.raw.say("/share club")
    await ann.sees("Sent to Club")
    slow.gate.set()
    await desk.settle()
    assert not any("private" in text for m in club.sent for text in [m.text, *m.earlier])


async def test_a_list_arrives_as_text_and_sent_is_said_after_it(ann, desk):
    club = await desk.group("Book club", ann)
    await ann.say("shopping list: milk, <b>*jam*</b>, eggs")
    await ann.say("tick off milk")
    (told,) = await ann.say("send the shopping list to book club")
    assert told.text == "Sent the list to Book club."
    sent = club.visible[-1]
    assert sent.text == "Ann sent a list.\n\nShopping list\n☐ <b>*jam*</b>\n☐ eggs\n✓ milk"
    assert sent.at <= told.at
    assert (await desk.last_turn()).route == "todo"
    await ann.at(club).mute_bot()
    seen = await ann.say("send the shopping list to book club")
    assert "couldn't send it to Book club" in seen.text
    assert seen.buttons == ["Try again"]


async def test_a_typed_name_answers_which_group(ann, desk, ollama):
    smith, jones = await desk.group("Smith family", ann), await desk.group("Jones family", ann)
    await ann.say("note: the wifi password is tulip")
    assert len((await ann.say("send note 1 to the family group")).buttons) == 2
    assert len((await ann.say("family")).buttons) == 2
    assert (await ann.say("the smith family")).text == "Sent the note to Smith family."
    assert smith.visible[-1].text == "Ann sent a note.\n\nthe wifi password is tulip"
    await ann.say("send note 1 to the family group")
    await ann.say("tell me a joke")
    await ann.say("jones family")
    assert "tulip" not in jones.visible[-1].text


async def test_it_is_what_was_last_in_hand_or_replied_to(ann, desk, drafted):
    club = await desk.group("Club", ann)
    (note,) = await ann.say("note: bring a torch")
    (shopping,) = await ann.say("add milk to the shopping list")
    await ann.say("send it to the club group")
    assert "☐ milk" in club.visible[-1].text
    await ann.say("send this to club", reply_to=note)
    assert "torch" in club.visible[-1].text
    await ann.say("send this to club", reply_to=shopping)
    assert "☐ milk" in club.visible[-1].text
    await ann.say("tell me a joke")
    assert (await ann.say("send that to club")).buttons == ["Club"]
    await ann.say("change $7 to $9", reply_to=drafted[-1])
    await ann.say("send it to the club group")
    assert documents(club)


async def test_with_several_lists_it_asks_which(ann, desk):
    club = await desk.group("Club", ann)
    await ann.say("shopping list: milk")
    await ann.say("packing list: socks")
    await ann.say("tell me a joke")
    assert (await ann.say("send my list to the club group")).buttons == ["Shopping", "Packing"]
    await ann.say("shopping")
    assert "☐ milk" in club.visible[-1].text


async def test_only_ones_own_text_goes_to_ones_own_group(ann, desk):
    club, bob = await desk.group("Club", ann), await desk.member(2, "Bob")
    await ann.say("shopping list: milk")
    await bob.say("note: hello")
    before = len(club.visible)
    assert "aren't a member" in (await bob.say("send note 1 to the club group")).text
    assert "aren't a member" in (await bob.forge(f"share-note:1:1:{club.id}")).text
    assert "no longer works" in (await bob.forge(f"share-list:1:{club.id}")).toast
    assert len(club.visible) == before


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("bookclub please", "Book Club"),
        ("the cafe group", "Café ☕"),
        ("trip to rome", "Trip to Rome"),
        ("book club 2", "Book Club 2"),
        ("the club", None),
        ("anyone but book club", None),
        ("", None),
    ],
)
def test_only_a_clear_name_picks_a_group(name, title):
    titles = ["Book Club", "Book Club 2", "Café ☕", "Trip to Rome"]
    groups = [Group(-n, -n, each, True) for n, each in enumerate(titles, 1)]
    group = names.named(name, groups)
    assert (group and group.title) == title
