"""Times in the words that replies use. Other languages take their dates and units from Babel."""

from datetime import date, datetime, timedelta

from bot.core.reply import counted
from bot.core.translation import ENGLISH, _, joined, ngettext, pgettext, spoken
from bot.language.times.when import LAST, Repeat

_WORKING_DAYS = (0, 1, 2, 3, 4)
_SHORT_UNITS = {"hour": "h", "minute": "min", "second": "s"}


def short_date(day: date, year: bool = True) -> str:
    """ "Wed 3 Mar 2027"."""
    if spoken() != ENGLISH:
        return _local(day, "yMMMEd" if year else "MMMEd")
    return f"{day:%a} {day.day} {day:%b}" + (f" {day.year}" if year else "")


def long_date(day: date) -> str:
    """ "Wednesday 3 March 2027"."""
    if spoken() == ENGLISH:
        return f"{day:%A} {day.day} {day:%B} {day.year}"
    from babel.dates import format_date

    return format_date(day, "full", spoken())


def day_and_month(day: int, month: int) -> str:
    """ "3 March", and also a day that its month lacks."""
    if spoken() == ENGLISH:
        return f"{day} {date(2000, month, 1):%B}"
    return _local(date(2000, month, 28), "MMMMd").replace("28", str(day))


def weekday_name(day: date) -> str:
    if spoken() == ENGLISH:
        return f"{day:%A}"
    from babel.dates import format_date

    return format_date(day, "cccc", spoken())


def _local(day: date, skeleton: str) -> str:
    from babel.dates import format_skeleton

    return format_skeleton(skeleton, day, locale=spoken())


def calendar_day(day: date, today: date) -> str:
    return short_date(day, day.year != today.year)


def near_day(day: date, today: date) -> str | None:
    return {-1: _("yesterday"), 0: _("today"), 1: _("tomorrow")}.get((day - today).days)


def day_name(day: date, today: date) -> str:
    """For a button."""
    near = {-1: _("Yesterday"), 0: _("Today"), 1: _("Tomorrow")}
    return near.get((day - today).days) or calendar_day(day, today)


def short_moment(wall: datetime, today: date) -> str:
    return f"{day_name(wall.date(), today)} {wall:%H:%M}"


def full_moment(wall: datetime, today: date) -> str:
    # Translators: such as “Wed 3 Mar at 09:00”.
    moment = _("{date} at {clock}", date=calendar_day(wall.date(), today), clock=f"{wall:%H:%M}")
    near = near_day(wall.date(), today)
    return f"{near}, {moment}" if near else moment


def so_many(count: int, unit: str, short: bool = False) -> str:
    """ "3 hours" or "3 h", for any unit from "second" to "year"."""
    if spoken() != ENGLISH:
        from babel.units import format_unit

        return format_unit(count, f"duration-{unit}", "short" if short else "long", locale=spoken())
    if not short:
        return counted(count, unit)
    return f"{count} {_SHORT_UNITS.get(unit, unit + 's' * (count != 1))}"


def length(duration: timedelta) -> str:
    """A duration in its largest unit or two: "3 h 5 min"."""
    # A clock that was set back makes it negative.
    minutes, seconds = divmod(max(round(duration.total_seconds()), 0), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    counts = [(days, "day"), (hours, "hour"), (minutes, "minute"), (seconds, "second")]
    first = next((index for index, each in enumerate(counts) if each[0]), 3)
    shown = [each for each in counts[first : first + 2] if each[0]] or counts[-1:]
    return " ".join(so_many(count, unit, short=True) for count, unit in shown)


def repeat_name(repeat: Repeat, today: date) -> str:
    text = _pattern(repeat)
    if repeat.hours:
        first, last = (f"{hour:02}:00" for hour in repeat.hours)
        # Translators: such as “every hour from 09:00 to 17:00”.
        text = _("{repeat} from {first} to {last}", repeat=text, first=first, last=last)
    if repeat.until:
        hour = f" {repeat.until:%H:%M}" if repeat.elapses else ""
        end = calendar_day(repeat.until.date(), today) + hour
        # Translators: such as “every day until Wed 3 Mar”.
        text = _("{repeat} until {date}", repeat=text, date=end)
    return text


def _pattern(repeat: Repeat) -> str:
    every, weekly = _every(repeat), (repeat.unit, repeat.every) == ("week", 1)
    if repeat.nth:
        return _on_the_nth(every, repeat.nth, repeat.weekdays)
    if repeat.days and repeat.unit == "month":
        days = joined([_day_of_the_month(day) for day in repeat.days])
        # Translators: such as “every month on the 1st and 15th”.
        return _("{repeat} on the {days}", repeat=every, days=days)
    if repeat.weekdays == _WORKING_DAYS:
        return _("every weekday") if weekly else _("{repeat} on weekdays", repeat=every)
    if not repeat.weekdays:
        return every
    names = joined([_repeated_weekday(day) for day in repeat.weekdays])
    if weekly:
        # Translators: such as “every Monday and Friday”.
        return _("every {weekdays}", weekdays=names)
    # Translators: such as “every 2 weeks on Monday and Friday”.
    return _("{repeat} on {weekdays}", repeat=every, weekdays=names)


def _every(repeat: Repeat) -> str:
    count = repeat.every
    once, several = {
        "minute": (_("every minute"), ngettext("every {n} minute", "every {n} minutes", count)),
        "hour": (_("every hour"), ngettext("every {n} hour", "every {n} hours", count)),
        "day": (_("every day"), ngettext("every {n} day", "every {n} days", count)),
        "week": (_("every week"), ngettext("every {n} week", "every {n} weeks", count)),
        "month": (_("every month"), ngettext("every {n} month", "every {n} months", count)),
        "year": (_("every year"), ngettext("every {n} year", "every {n} years", count)),
    }[repeat.unit]
    return once if count == 1 else several


def _repeated_weekday(day: int) -> str:
    return (
        # Translators: all seven take the form that fits both “every {weekdays}” and “{repeat} on
        # {weekdays}”, which may be a plural or another case.
        pgettext("repeated weekday", "Monday"),
        pgettext("repeated weekday", "Tuesday"),
        pgettext("repeated weekday", "Wednesday"),
        pgettext("repeated weekday", "Thursday"),
        pgettext("repeated weekday", "Friday"),
        pgettext("repeated weekday", "Saturday"),
        pgettext("repeated weekday", "Sunday"),
    )[day]


def _on_the_nth(every: str, nth: int, weekdays: tuple[int, ...]) -> str:
    """A message for each weekday, since an ordinal agrees with it."""
    ordinal = _ordinal(nth) if spoken() == ENGLISH else nth
    if weekdays[1:] and weekdays != _WORKING_DAYS:
        names = joined([weekday_name(date.min + timedelta(day)) for day in weekdays])
        several = _("{repeat} on the {nth} {weekdays}"), _("{repeat} on the last {weekdays}")
        return several[nth == LAST].format(repeat=every, nth=ordinal, weekdays=names)
    messages = (
        # Translators: {repeat} is like “every month”. {nth} is a bare digit from 1 to 5: add
        # your own ordinal ending, here and for the other weekdays.
        (_("{repeat} on the {nth} Monday"), _("{repeat} on the last Monday")),
        (_("{repeat} on the {nth} Tuesday"), _("{repeat} on the last Tuesday")),
        (_("{repeat} on the {nth} Wednesday"), _("{repeat} on the last Wednesday")),
        (_("{repeat} on the {nth} Thursday"), _("{repeat} on the last Thursday")),
        (_("{repeat} on the {nth} Friday"), _("{repeat} on the last Friday")),
        (_("{repeat} on the {nth} Saturday"), _("{repeat} on the last Saturday")),
        (_("{repeat} on the {nth} Sunday"), _("{repeat} on the last Sunday")),
        (_("{repeat} on the {nth} weekday"), _("{repeat} on the last weekday")),
    )[-1 if weekdays == _WORKING_DAYS else weekdays[0]]
    return messages[nth == LAST].format(repeat=every, nth=ordinal)


def _day_of_the_month(day: int) -> str:
    if day == LAST:
        # Translators: goes into “{repeat} on the {days}”.
        return pgettext("day of the month", "last day")
    if spoken() == ENGLISH:
        return _ordinal(day)
    if day == 1:
        return pgettext("day of the month", "1st")
    # Translators: any day from 2 to 31, as it goes into “{repeat} on the {days}”.
    return pgettext("day of the month", "{day}th", day=day)


def _ordinal(number: int) -> str:
    suffix = "th" if 10 < number < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"
