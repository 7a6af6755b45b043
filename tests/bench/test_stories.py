"""The stories' judge passes a right site and names each way in which one is wrong."""

import tomllib

import pytest

from tests.bench.stories import CASES, judge, times_in

BARBER = tomllib.loads(CASES.read_text())["story"][0]
RIGHT = """<!doctype html><html lang=en><title>Kemal's Cuts</title><h1>Kemal's Cuts</h1>
<dl><dt>Haircut<dd>£14<dt>Skin fade<dd>£18<dt>Beard trim<dd>£8<dt>Hot towel shave<dd>£16</dl>
<p>Tue to Fri 9am–6pm, Sat 8.30am–3pm, closed Sun<p class=sample>Perm £99
<p><a href="tel:+441134960372">0113 496 0372</a><p><a href="https://wa.me/447700900461">WhatsApp</a>
<p><a href="https://instagram.com/kemalscuts_example">Instagram</a>
<p><a href="https://maps.example/?q=27%20Tanyard">27 Tanyard Lane, Leeds LS6 2QT</a>"""
WRONG = (
    RIGHT.replace("£14<dt>Skin fade<dd>£18", "£18<dt>Skin fade<dd>£14").replace("closed", "shut")
    + "<p>Kids cut £20 from 7:15, ring 020 7946 0000 <a href=#book>Book</a><img src=me.png>"
)
NAMED = "axe, |#book|me.png|missing: closed|left over: kids|no row: haircut|[20.0]|07:15|+44207946"


@pytest.mark.needs("chromium", "npm", "registry")
async def test_the_judge(tmp_path):
    (tmp_path / "index.html").write_text(RIGHT)
    assert await judge(BARBER, tmp_path, tmp_path) == []
    (tmp_path / "index.html").write_text(WRONG)
    faults = "\n".join(await judge(BARBER, tmp_path, tmp_path))
    assert [each for each in NAMED.split("|") if each not in faults] == []


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("12–4pm, 9 to 5pm", ["12:00", "16:00", "09:00", "17:00"]),
        ("08:30–15:00 and 10 a.m.", ["08:30", "15:00", "10:00"]),
        ("£8.30, 27 Amber Lane, 20 March, 0113 496 0372, ages 5-11", []),
    ],
)
def test_times(text, times):
    assert list(times_in(text)) == times
