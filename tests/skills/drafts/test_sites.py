"""Sites of several pages: building one, adding to it, and editing it."""

import io
import re
import zipfile

import pytest

from bot.pages.source import Source

ASK = (
    "make a 5 page website for Hill Runners, a running club in Leeds: home, about, membership, "
    "gallery, contact. Adults £30, juniors £12. Phone 07700 900123"
)
PAGES = ["about.html", "contact.html", "gallery.html", "index.html", "membership.html"]


def pages_of(seen):
    with zipfile.ZipFile(io.BytesIO(seen.document.data)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def changed(before, seen):
    return sorted(name for name, html in pages_of(seen).items() if html != before.get(name))


def menu(html):
    source = Source(html)
    return [(link.get("href"), source.text(link)) for link in source.select("nav a")]


def check_links(pages):
    for name, html in pages.items():
        assert menu(html) == menu(pages["index.html"])
        assert sorted(href for href, _ in menu(html)) == sorted(pages)
        assert [each.get("href") for each in Source(html).select("[aria-current]")] == [name]
        for link in Source(html).select("a:not([href*=':'])"):
            file, _, at = link.get("href").partition("#")
            assert not at or f'id="{at}"' in pages[file or name]
            assert (file or name) in pages


@pytest.fixture
async def site(ann):
    await ann.say(ASK)
    return pages_of(await ann.tap("Build"))


async def test_the_offer_comes_at_once_and_build_makes_the_site(ann, ollama):
    seen = await ann.say(ASK)
    assert "5 linked pages: Home, About, Membership, Gallery and Contact" in seen.text
    assert not ollama.requests
    seen = await ann.tap("Build")
    assert seen.document.name == "hill-runners.zip"
    check_links(pages := pages_of(seen))
    assert sorted(pages) == PAGES
    assert len({re.search(r"(?s)<style>.*</style>", html)[0] for html in pages.values()}) == 1
    assert len({re.search("<title>.*", html)[0] for html in pages.values()}) == 5
    assert all("900123" in html.partition("<footer")[2] for html in pages.values())
    assert [name for name in PAGES if "£30" in pages[name].partition("<body")[2]] == [PAGES[4]]


async def test_past_the_limit_the_offer_says_so(ann):
    assert "12 others at most" in (await ann.say("make 40 pages for my cafe")).text
    check_links(pages := pages_of(await ann.tap("Build")))
    assert len(pages) == 13


async def test_each_thing_of_a_list_gets_a_page(ann):
    await ann.say("make 3 different pages about breads")
    pages = pages_of(await ann.tap("Build"))
    assert sorted(pages) == ["croissant.html", "index.html", "rye.html", "sourdough.html"]
    check_links(pages)


async def test_stop_ends_a_build_and_leaves_no_draft(ann, ollama):
    await ann.say(ASK)
    ollama.stalls()
    ann.raw.tap("Build")
    await ann.sees("Writing")
    await ann.tap("Stop")
    assert "No drafts yet" in (await ann.say("/drafts")).text


async def test_a_page_is_split_and_then_grows(ann):
    await ann.say("make a page for my bakery Crumb with a menu, a gallery and contact details")
    await ann.say("split it into 3 pages")
    check_links(pages := pages_of(await ann.tap("Build")))
    assert len(pages) == 3
    await ann.say("add a services page")
    seen = await ann.tap("Build")
    check_links(grown := pages_of(seen))
    assert grown.keys() - pages.keys() == {"services.html"}
    assert pages_of(await ann.tap("Undo")) == pages


async def test_an_edit_goes_to_the_page_that_it_names(ann, site):
    seen = await ann.say("make the footer red on the gallery page")
    assert changed(site, seen) == ["gallery.html"]
    assert "(the Gallery page)" in seen.text
    assert "The other pages keep theirs" in seen.text
    assert pages_of(await ann.tap("Undo")) == site


@pytest.mark.needs("chromium")
@pytest.mark.parametrize(
    "words", ["make the footer red", "use an elegant theme", "change the title to Fell Runners"]
)
async def test_a_shared_part_changes_on_every_page(ann, site, words):
    seen = await ann.say(words)
    assert changed(site, seen) == PAGES
    assert "(all 5 pages)" in seen.text
    check_links(pages_of(seen))


async def test_what_only_one_page_has_changes_there_alone(ann, site):
    assert changed(site, await ann.say('change the tagline to "Run with us"')) == ["index.html"]


async def test_a_new_phone_number_replaces_the_old_one_everywhere(ann, site):
    pages = pages_of(await ann.say("change the phone number to 07700 900456"))
    assert all("900456" in html and "900123" not in html for html in pages.values())


async def test_a_group_edits_its_own_copy_of_the_whole_site(ann, desk, site):
    bob = desk.person(2002, "Bob")
    group = await desk.group("Club", ann, bob)
    async with desk.watching(group) as sent:
        await ann.say("/share Club")
    assert pages_of(sent) == site
    seen = await bob.at(group).say("make the footer red on the about page", reply_to=sent[-1])
    assert "Bob made the footer red" in seen.text
    theirs = pages_of(seen)
    assert changed(site, seen) == ["about.html"]
    assert pages_of(await ann.tap("Take back their version")) == theirs


@pytest.mark.needs("chromium")
async def test_each_page_can_be_seen_and_is_then_the_one_to_edit(ann, desk, site):
    assert (await ann.say("show me the gallery page")).text.startswith("gallery.html")
    seen = await ann.tap("About")
    assert seen.text.startswith("about.html")
    assert seen.files("photo")
    await desk.restart()
    assert changed(site, await ann.say("make the first section yellow")) == ["about.html"]
    await ann.say("make the footer red on the contact page")
    assert (await ann.tap("Undo")).text.startswith("contact.html")


async def test_an_edit_finds_the_page_that_has_its_words(ann, site):
    seen = await ann.say('change "Adults" to "Seniors"')
    assert changed(site, seen) == ["membership.html"]


async def test_everywhere_names_the_pages_that_it_could_not_change(ann, site):
    seen = await ann.say('change "Leeds" to "York" everywhere')
    assert "Leeds" not in pages_of(seen)["index.html"]
    assert re.search("Not changed on the .*Membership", seen.text)


async def test_a_page_is_removed_with_the_links_to_it(ann, site):
    check_links(pages := pages_of(await ann.say("remove the gallery page")))
    assert site.keys() - pages.keys() == {"gallery.html"}


async def test_a_page_that_the_site_lacks_changes_nothing(ann, site):
    seen = await ann.say("make the footer red on the blog page")
    assert "The pages are Home, About" in seen.text
    assert not seen.files("document")


async def test_a_message_that_opens_with_a_pages_name_is_an_edit_of_it(ann, site):
    seen = await ann.say("Contact page - email hello@hillrunners.example")
    assert changed(site, seen) == ["contact.html"]


async def test_a_named_page_holds_for_the_next_clause(ann, site):
    seen = await ann.say("on the about page make the header red and make the footer blue")
    assert "footer blue" in seen.text
    assert changed(site, seen) == ["about.html"]
