from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.language.times.answers import Due
from bot.language.times.recurrence import instant, wall_clock
from bot.language.times.resolve import resolve
from bot.language.times.sentence import find_time, read_time
from bot.language.times.zones import find_zones, similar_zones, zone_label
from bot.skills.reminders.requests import Remind

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)

# Both hemispheres, a half-hour change, changes at midnight, odd offsets and the date line.
ZONES = """UTC America/New_York Europe/London Australia/Lord_Howe America/Santiago America/Havana
Africa/Cairo Asia/Kathmandu Pacific/Chatham Pacific/Kiritimati"""
zones = st.sampled_from(ZONES.split()).map(ZoneInfo)
moments = st.datetimes(datetime(2026, 1, 1), datetime(2032, 1, 1), timezones=st.just(UTC))
clocks = st.builds(time, st.integers(0, 23), st.integers(0, 59))

REPEATS = {
    "every day": lambda day: True,
    "every weekday": lambda day: day.weekday() < 5,
    "every tue and sat": lambda day: day.weekday() in (1, 5),
    "every month on the 15th": lambda day: day.day == 15,
    "on the 31st of every month": lambda day: (day + timedelta(1)).day == 1,
    "the last day of every month": lambda day: (day + timedelta(1)).day == 1,
    "the second sunday of every month": lambda day: day.weekday() == 6 and 8 <= day.day <= 14,
}
VOCABULARY = """at on in by for from until to the of a and every other next last this half past
quarter today tomorrow tonight yesterday morning night noon midnight am pm monday sat sun may feb
march week call mum
weekend weekday day days month year hour hours min second before after ago later except starting end
daily weekly monthly hourly between time est utc + - , . / : 0 1 2 5 12 13 24 29 31 60 99 2027 9999
999999999 1st 29th 31st first twenty 5pm 12am 0:00 9:30 24:00 03/04 29/02 2027-02-29 1.5 ٣ ½"""
soups = st.lists(st.sampled_from(VOCABULARY.split()), min_size=1, max_size=9).map(" ".join)


def due(words, now, zone):
    result = resolve(read_time(words, now.astimezone(zone).date()), now, zone)
    assert isinstance(result, Due), result
    return result


def spelled(clock):
    return f"{clock.hour % 12 or 12}:{clock.minute:02} {'am' if clock.hour < 12 else 'pm'}"


@seeded
@given(moments, zones, st.integers(1, 5000), st.sampled_from(["seconds", "minutes", "hours"]))
def test_a_duration_really_elapses(now, zone, count, unit):
    assert due(f"in {count} {unit}", now, zone).at - now == timedelta(**{unit: count})


@seeded
@given(moments, zones, clocks)
def test_a_time_of_day_is_the_next_one(now, zone, clock):
    days = (now.astimezone(zone).date() + timedelta(n) for n in range(3))
    expected = min(at for day in days if (at := instant(datetime.combine(day, clock), zone)) > now)
    assert due(f"at {spelled(clock)}", now, zone).at == expected


@seeded
@given(
    st.dates(date(2033, 1, 1), date(2040, 1, 1)),
    clocks,
    st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%A %d %b %Y"]),
    moments,
)
def test_a_written_date_reads_back(day, clock, form, now):
    found = due(f"on {day:{form}} at {spelled(clock)}", now, ZoneInfo("UTC")).at
    assert found == datetime.combine(day, clock, UTC)


@seeded
@given(moments, zones, clocks, st.sampled_from(list(REPEATS)))
def test_a_repeat_rings_on_each_of_its_days_once_by_the_wall_clock(now, zone, clock, words):
    result = due(f"{words} at {spelled(clock)}", now, zone)
    rings = [result.at]
    while len(rings) < 14:
        rings.append(result.schedule.next_after(rings[-1]))
    days = (now.astimezone(zone).date() + timedelta(n) for n in range(-1, 500))
    walls = (datetime.combine(day, clock) for day in days if REPEATS[words](day))
    assert rings == [at for wall in walls if (at := instant(wall, zone)) > now][:14]


@pytest.mark.parametrize("zone", ZONES.split())
@pytest.mark.parametrize("clock", [time(0, 30), time(1, 30), time(2, 15)])
def test_a_daily_repeat_rings_once_a_day_through_a_year_of_clock_changes(zone, clock):
    zone = ZoneInfo(zone)
    result = due(f"every day at {spelled(clock)}", datetime(2027, 1, 1, tzinfo=UTC), zone)
    walls, at = [], result.at
    for _ in range(365):
        walls.append(wall_clock(at, zone))
        at = result.schedule.next_after(at)
    assert [wall.date() for wall in walls] == [walls[0].date() + timedelta(n) for n in range(365)]
    assert sum(wall.time() != clock for wall in walls) <= 1  # the night that has no such time


@seeded
@given(moments, zones, st.integers(1, 30), st.timedeltas(timedelta(0), timedelta(400)))
def test_an_hourly_repeat_keeps_its_beat_however_long_the_gap(now, zone, hours, gap):
    result, step = due(f"every {hours} hours", now, zone), timedelta(hours=hours)
    following = result.schedule.next_after(result.at + gap)
    assert abs(result.at - now - step) < timedelta(seconds=1)
    assert (following - result.at) % step == timedelta(0)
    assert timedelta(0) < following - result.at - gap <= step


@settings(seeded, max_examples=500)
@given(soups | st.text(max_size=60), moments, zones)
def test_any_text_gives_a_future_time_or_a_question_with_buttons_that_read(text, now, zone):
    today = now.astimezone(zone).date()
    request = Remind.read(f"remind me {text}", {}, today)
    for when in (*request.when, *request.guesses):
        result = resolve(when, now, zone)
        if isinstance(result, Due):
            assert result.at > now
        else:
            assert result.choices
            assert all(read_time(choice.answer, today) for choice in result.choices)


@seeded
@given(soups)
def test_the_words_taken_for_a_time_lie_within_the_text(text):
    spans = find_time(text, date(2027, 3, 2)).spans
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)


@pytest.mark.parametrize(
    ("name", "zones"),
    [
        ("europe/london", ["Europe/London"]),
        ("São Paulo", ["America/Sao_Paulo"]),
        ("Bangalore", ["Asia/Kolkata"]),
        ("Japan", ["Asia/Tokyo"]),
        ("PST", ["America/Los_Angeles"]),
        ("UTC+2", ["Etc/GMT-2"]),
        ("+05:30", ["Asia/Kolkata"]),
        ("Paris, Texas", ["America/Chicago"]),
        ("Portland, Oregon", ["America/Los_Angeles"]),
        ("UTC+99", []),
        ("Narnia", []),
    ],
)
def test_zones_by_name(name, zones):
    assert find_zones(name) == zones


def test_an_offset_is_shown_the_way_it_was_said():
    assert zone_label(*find_zones("GMT-5")) == "UTC-5"


@seeded
@given(st.text(max_size=20) | st.sampled_from(["usa", "russia", "brazil", "ukraine", "+3:30"]))
def test_every_zone_offered_exists(name):
    for zone in find_zones(name) + similar_zones(name):
        assert ZoneInfo(zone).key == zone
