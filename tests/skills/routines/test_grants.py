"""Routines that use tools: the card, the standing grant and conditions."""

import pytest

from tests.support.desk import OWNER
from tests.support.everyday import TUESDAY, after, stored, waiting
from tests.support.mcp import Standin, connect
from tests.support.website import Website, article

pytestmark = pytest.mark.needs("encoder")

HOURLY = "/routines every hour run `echo x >> ran.txt`"


@pytest.fixture(autouse=True)
def on_tuesday(desk):
    desk.clock.fixed = TUESDAY


def runs(desk, name="ran.txt"):
    log = desk.workspace / name
    return len(log.read_text().split()) if log.exists() else 0


async def approved(person, words=HOURLY):
    await person.say(words)
    return await person.tap("Approve")


async def allow(ann, *tools):
    await ann.say("/permissions")
    for tool in tools:
        await ann.forge(f"permit:{tool}:allow")


async def test_one_card_then_it_runs_each_time_unasked(ann, desk):
    (card,) = await ann.say(HOURLY)
    assert "echo x >> ran.txt" in card.text and "11:15, then every hour" in card.text
    assert "Tap Approve on the card" in (await ann.say("yes please")).text
    approval = card.button("Approve").data
    assert "Approved by Ann" in (await ann.tap("Approve")).text and runs(desk) == 0
    assert "no longer waits" in (await ann.forge(approval)).toast
    for count in (1, 2):
        await desk.restart()
        seen = await after(ann, hours=1)
        assert "exit code 0" in seen.text and "Stop repeating" in seen.buttons
        assert runs(desk) == count
    assert "a routine that Ann approved; done" in (await ann.say("/audit")).text
    assert (await ann.say("run `echo x >> ran.txt`"))[-1].button("Approve")


async def test_the_tests_in_ten_minutes(ann, desk):
    project = desk.workspace / "invoicer"
    project.mkdir()
    test = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n"
    (project / "test_sums.py").write_text(test)
    assert "10:25" in (await approved(ann, "in 10 minutes run the tests")).text
    assert "1 test passed" in (await after(ann, minutes=10)).text
    assert not await after(ann, days=1)


async def test_without_approval_nothing_runs_even_on_allow(ann, desk):
    await allow(ann, "run_command")
    (first,) = await ann.say(HOURLY)
    stale = first.button("Approve").data
    assert "needs approval" in (await ann.say("/routines")).text
    assert "hasn't been approved" in (await after(ann, hours=1)).text
    await ann.forge(stale)
    assert runs(desk) == 0
    await ann.tap("Approve")
    assert runs(desk) == 1
    await desk.advance(hours=1)
    assert runs(desk) == 2


async def test_denied_expired_or_ignored(ann, desk):
    await ann.say(HOURLY)
    assert "Cancelled" in (await ann.tap("Deny")).text and not await waiting(desk)
    await ann.say("/routines every day at 11am run `echo x >> ran.txt`")
    await desk.advance(minutes=44)
    assert "has expired" in (await ann.tap("Approve")).text
    await desk.advance(minutes=1)
    await desk.advance(days=1)
    assert "I paused" in (await after(ann, days=1)).text and runs(desk) == 0


async def test_permissions_lists_and_revokes_it(ann, desk):
    await approved(ann)
    listing = (await ann.say("/permissions"))[-1].text
    assert "echo x >> ran.txt" in listing and "every hour" in listing
    await ann.tap("Revoke")
    assert "echo x" not in (await ann.say("/permissions")).text
    assert "was revoked" in (await after(ann, hours=1)).text and runs(desk) == 0


async def test_another_schedule_needs_another_approval(ann, desk):
    await approved(ann, "/routines every day at 11am run `echo x >> ran.txt`")
    assert (await ann.say("actually make it 12pm"))[-1].button("Approve")
    assert (await after(ann, hours=1, minutes=45))[-1].button("Approve") and runs(desk) == 0


@pytest.mark.needs("bwrap")
async def test_the_grant_is_for_one_sandbox_mode(ann, desk):
    await approved(ann)
    await ann.forge("sandbox:outside")
    seen = await after(ann, hours=1)
    assert "no longer exactly what you approved" in seen.text and runs(desk) == 0
    assert "with the network" in (await ann.tap("With the network")).text
    assert "outside the sandbox" not in (await ann.tap("Approve")).text
    await desk.advance(hours=1)
    assert runs(desk) == 2


async def test_a_change_by_the_model_in_that_folder_suspends_it(ann, desk, ollama):
    for name in ("app", "other"):
        (desk.workspace / name).mkdir()
    (desk.workspace / "app/job.sh").write_text("echo x >> ran.txt\n")
    await allow(ann, "write_file", "run_command")
    await approved(ann, "/routines every hour run job.sh in app")
    ollama.default = "```bash\ntrue\n```"
    await ann.say("write a script other/helper.sh that does nothing")
    await desk.advance(hours=1)
    assert runs(desk, "app/ran.txt") == 1 and (desk.workspace / "other/helper.sh").exists()

    await ann.say("write a script app/helper.sh that does nothing")
    assert "Suspended" in (await ann.say("/permissions")).text
    assert "the model has changed its folder" in (await after(ann, hours=1)).text
    await ann.tap("Review")
    await ann.tap("Approve")
    assert runs(desk, "app/ran.txt") == 1
    await desk.advance(hours=1)
    assert runs(desk, "app/ran.txt") == 2


@pytest.mark.parametrize("condition", ["", " and tell me only if it fails"])
async def test_a_run_that_a_crash_cut_short_is_not_repeated(ann, desk, condition):
    await approved(ann, f"/routines every hour run `echo x >> ran.txt; sleep 30`{condition}")
    desk.clock.fixed = TUESDAY.replace(hour=11)
    await desk.api.until(lambda: runs(desk) == 1)
    await desk.restart()
    await ann.sees("is unknown")
    await desk.settle()
    assert runs(desk) == 1 and (await waiting(desk))[0][1] == "03-02 12:15"


async def test_runs_never_overlap_and_stop_ends_only_the_run(ann, desk):
    await approved(ann, "/routines every hour run `echo x >> ran.txt; sleep 30`")
    desk.clock.fixed = TUESDAY.replace(hour=11)
    await ann.sees_stop_button()
    desk.clock.fixed = TUESDAY.replace(hour=12)
    await ann.sees("Its last run is still going")
    assert "Stopped" in (await ann.say("/stop")).text
    assert runs(desk) == 1 and (await waiting(desk))[0][1] == "03-02 13:15"


async def test_only_its_author_decides_and_only_while_an_owner(ann, desk):
    bob = await desk.member(1002, "Bob")
    family = await desk.group("Family", ann, bob)
    assert "owner alone" in (await bob.say(HOURLY)).text
    (card,) = await ann.at(family).say(HOURLY)
    assert "everyone in this group" in card.text
    assert "Only the person" in (await bob.at(family).tap("Approve", card)).toast
    await ann.at(family).tap("Approve", card)
    await desk.member(OWNER, "Ann")
    await desk.restart(telegram_allowed_users="1002")
    assert "owner alone" in (await after(bob.at(family), hours=1)).text and runs(desk) == 0


async def test_an_owner_who_changes_a_members_routine_lends_it_no_rights(ann, desk):
    bob = await desk.member(1002, "Bob")
    family = await desk.group("Family", ann, bob)
    (routine,) = await bob.at(family).say("/routines every day at 11am what can you do")
    assert "12:00" in (await ann.at(family).say("make it 12pm", reply_to=routine)).text
    seen = await after(bob.at(family), hours=1, minutes=45)
    assert "set by Bob" in seen.text and "Terminal" not in seen.text


async def test_grants_are_exported_and_forgotten(ann, desk):
    await approved(ann)
    ((grant,),) = [each["grants"] for each in await stored(desk, "reminders")]
    assert grant["state"] == "active" and grant["terms"][1]["command"] == "echo x >> ran.txt"
    await ann.say("/forget")
    await ann.tap("Yes")
    assert not await after(ann, hours=1) and runs(desk) == 0
    async with desk.session() as db:
        assert not await db.all("SELECT * FROM grants")


async def test_the_log_is_checked_each_morning_and_only_errors_are_told(ann, desk):
    (desk.workspace / "logs").mkdir()
    log = desk.workspace / "logs/app.log"
    log.write_text("INFO started\n")
    words = "every morning at 8 check logs/app.log for errors and tell me if there are any"
    assert "08:00, then every day" in (await approved(ann, words)).text
    assert not await after(ann, hours=21, minutes=45)
    log.write_text("INFO started\nERROR disk full\n")
    seen = await after(ann, days=1)
    assert "ERROR disk full" in seen.text and "INFO" not in seen.text


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("check the log and tell me only if there are errors", "FATAL no disk"),
        ("keep an eye on logs/app.log for warnings and ping me if there are any", "WARNING slow"),
    ],
)
async def test_the_log_is_found_and_the_condition_says_what_to_look_for(ann, desk, words, line):
    (desk.workspace / "logs").mkdir()
    (log := desk.workspace / "logs/app.log").write_text("INFO started\n")
    assert "Read logs/app.log" in (await approved(ann, f"/routines each hour {words}")).text
    assert not await after(ann, hours=1)
    log.write_text(f"INFO started\n{line}\n")
    assert (await after(ann, hours=1)).text.endswith(f"logs/app.log.\n{line}")


@pytest.mark.parametrize(
    ("condition", "told"),
    [
        ("and tell me only if there are errors", [False, True, True, True]),
        ("and let me know if there are any new errors", [False, True, False, True]),
        (", only if it changes", [True, True, False, True]),
        ('but stay quiet unless it contains "b down"', [False, False, False, True]),
    ],
)
async def test_conditions_on_a_file(ann, desk, condition, told):
    (file := desk.workspace / "out.txt").touch()
    await approved(ann, f"/routines every hour read out.txt {condition}")
    heard = []
    for text in ("0 errors", "error: a", "error: a", "error: a\nerror: b down"):
        file.write_text(text)
        heard.append(bool(await after(ann, hours=1)))
    assert heard == told


async def test_a_failure_that_is_watched_for_does_not_pause_it_but_a_lost_file_does(ann, desk):
    (flag := desk.workspace / "flag.txt").touch()
    await approved(ann, "/routines every hour run `test -e flag.txt` and ping me if it fails")
    await approved(ann, "/routines every hour read flag.txt only if there are errors")
    assert not await after(ann, hours=1)
    flag.unlink()
    heard = [(await after(ann, hours=1)).text for _ in range(4)]
    assert all("exit code 1" in each for each in heard)
    assert "no flag.txt" in heard[0] and "I paused read flag.txt" in heard[2]


async def test_a_search_needs_a_card_only_while_it_is_set_to_ask(ann, desk, ollama):
    async with Website() as site:
        await desk.restart(searxng_url=site.url, web_allowed_hosts=site.host)
        site.finds(("Tides", site.serve("/tides", article("Tides", "It is at six.")), ""))
        ollama.default = "At six."
        set_up = await ann.say("/routines every hour search the web for high tide")
        assert "I'll search the web for “high tide”" in set_up.text
        assert "Tides" in (await after(ann, hours=1)).text
        await ann.forge("permit:web_search:ask")
        assert (await after(ann, hours=1))[-1].button("Approve")
        await ann.tap("Approve")
        assert "Tides" in (await after(ann, hours=1)).text


async def test_an_mcp_tool(ann, desk, tmp_path):
    standin = Standin(tmp_path)
    await connect(desk, lab=standin.entry())
    card = await ann.say('/routines every hour /tools shout {"text": "at five"}')
    assert '"text": "at five"' in card.text and "not sandboxed" in card.text
    await ann.tap("Approve")
    await desk.restart()
    assert "AT FIVE" in (await after(ann, hours=1)).text and standin.calls == ["shout"]
