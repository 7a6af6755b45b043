import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.pages.hours import CLOSED, Hours, hours_in, taken_from


def said(hours):
    return "; ".join(map(" ".join, hours.rows()))


def read(text):
    return taken_from(text, is_a_shop=True)[0]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("closed sun, mon 9-5", "Monday 9am–5pm; Sunday Closed"),
        ("Tue to Sat, 10am to 4pm", "Tue–Sat 10am–4pm"),
        ("mon-fri 9-5 and 10-2 sat", "Mon–Fri 9am–5pm; Saturday 10am–2pm"),
        ("every day except monday 11-10", "Monday Closed; Tue–Sun 11am–10pm"),
        ("daily 8:00-18:00 except sunday", "Mon–Sat 08:00–18:00; Sunday Closed"),
        ("tue-sun 12-2:30 and 6-10", "Tue–Sun 12pm–2:30pm, 6pm–10pm"),
        ("fri 6pm-2am, sat 5 till late", "Friday 6pm–2am; Saturday 5pm–late"),
        ("weekdays between nine and half five", "Mon–Fri 9am–5:30pm"),
        ("Sat: 9.30-5.30\nSun: by appointment", "Saturday 9:30am–5:30pm; Sunday By appointment"),
        ("open 24/7", "Every day Open 24 hours"),
        ("open 9-5", "Open 9am–5pm"),
        ("m-f 8-6 07700 900123", "Mon–Fri 8am–6pm"),
        ("ages 5-11, mon-fri 3-6", "Mon–Fri 3pm–6pm"),
        ("breakfast mon-fri 8-11", ""),
        ("closed sunday mornings", ""),
        ("Saturday 12 June, 2-5pm", ""),
    ],
)
def test_hours_as_people_write_them(text, rows):
    assert said(read(text)) == rows


@pytest.mark.parametrize(
    ("change", "rows"),
    [
        ("saturday we shut at 3", "Mon–Fri 9am–5pm; Saturday 9am–3pm"),
        ("open till 8 on fridays", "Mon–Thu 9am–5pm; Friday 9am–8pm; Saturday 9am–1pm"),
        ("we open at 10 on sat", "Mon–Fri 9am–5pm; Saturday 10am–1pm"),
        ("tue-fri 8-6", "Tue–Fri 8am–6pm; Saturday 9am–1pm"),
    ],
)
def test_a_change_keeps_what_it_does_not_speak_of(change, rows):
    assert said(read("mon-fri 9-5, sat 9-1").merged(read(change))) == rows


SHIFTS = st.tuples(st.integers(0, 47), st.integers(1, 20)).map(
    lambda halves: ((halves[0] * 30, sum(halves) * 30),)
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.dictionaries(st.integers(0, 6), SHIFTS | st.just(CLOSED), min_size=1), st.booleans())
def test_what_is_written_is_read_back_the_same(days, is_24_hour):
    text = "\n".join(map("\n".join, Hours(days, is_24_hour).rows()))
    assert [each.hours.days for each in hours_in(text)] == [days]
