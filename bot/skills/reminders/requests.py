from datetime import date
from typing import Annotated, ClassVar, Self

from bot.core.request import UNMARKED, Marks, Parse, Request
from bot.core.route import Route
from bot.core.translation import ENGLISH, _
from bot.language.gloss import respelled
from bot.language.phrasing import single_spaced
from bot.language.times.sentence import find_time
from bot.language.times.when import Span, When
from bot.language.tongue import tongue
from bot.skills.reminders import fields, translated
from bot.skills.reminders.fields import PHRASES, Period, Which
from storage.reminders import Reminder, Sort

MAX_LENGTH = 1000

Length = Annotated[
    Span | None, Parse(respelled("time", fields.read_length), dated=True, joint=" or ")
]
Day = Annotated[When, Parse(respelled("time", fields.read_day), dated=True)]


class ReminderRequest(Request):
    route = Route.REMINDER


class Remind(ReminderRequest):
    sort: ClassVar[Sort] = "reminder"

    about: str = ""
    when: tuple[When, ...] = ()
    guesses: tuple[When, ...] = ()
    """What to offer when no time is sure."""
    anchored: bool = False
    """Its time counts from something just said: "two days before that"."""

    @classmethod
    def read(cls, words: str, marks: Marks, today: date) -> Self:
        """A subject can hold a time and a time can be split, so the two are read together."""
        if len(words) > MAX_LENGTH:
            return cls(words=words)  # to be refused
        if tongue() != ENGLISH:
            about, times, guesses = translated.subject_and_times(words, marks, today)
            times = tuple(fields.hinted(each, f"{words} {cls.sort}") for each in times)
            anchored = [set(each.said) for each in times] == [{"shift"}]
            return cls(
                words=words,
                marks=marks,
                about=about,
                when=times,
                guesses=guesses,
                anchored=anchored,
            )
        if not PHRASES.find("asks", " ".join(marks.get(UNMARKED, ["remind"]))):
            marks = {}  # nothing in it is a way to ask, so all of it is what was asked
        about, when = (" ".join(marks.get(name, ())) for name in ("about", "when"))
        if not any(map(str.isalpha, about)):  # a lone number is no subject
            about, when = "", f"{when} {about}".strip()
        # The marks are kept so that they read the same way again.
        when, rest = when.removeprefix("to "), ["remind me"]
        for stretch in marks.get(UNMARKED, ()):  # a time that was not marked is a time all the same
            spans = find_time(stretch, today).spans
            when = " ".join([when, *(stretch[start:end] for start, end in spans)]).strip()
            rest += [] if spans else [stretch]
        stray, marked = (
            fields.subject_and_times(f"remind me {when}", today)[:2] if when else ("", ())
        )
        if marked and stray and stray in when:  # marked as part of the time, which it is not
            about = " ".join(sorted(filter(None, [about, stray]), key=words.find))
            when = when.replace(stray, "", 1).strip()
        link = "to" if about and about != words.strip() else ""
        said = single_spaced(f"remind me {when} {link} {about}" if marks else words)
        text = PHRASES.without("anchor", said) if PHRASES.find("anchor", said) else said
        subject, times, guesses = fields.subject_and_times(text, today)
        if when and not (times or guesses):
            subject = f"{about} ({when})" if about else ""
        given = {name: [said] for name, said in (("about", about), ("when", when)) if said}
        hint = f"{subject} {words} {cls.sort}"
        return cls(
            words=words,
            marks={**given, UNMARKED: rest} if marks else {},
            # Translators: the subject of an alarm that was given none.
            about=subject or (_("wake up") if PHRASES.find("wakes", words) else ""),
            when=tuple(fields.hinted(each, hint) for each in times),
            guesses=guesses,
            anchored=text != said or [set(each.said) for each in times] == [{"shift"}],
        )


class SetAlarm(Remind):
    sort = "alarm"


class ShowRoutine(ReminderRequest):
    """No words ask for it: the routines' skill confirms a time that this one has set."""

    routine: Reminder | None = None


class StartTimer(ReminderRequest):
    exact = True

    length: Length = None
    about: str = ""


class ShowReminders(ReminderRequest):
    continues = ("pick",)
    looks = True

    which: Annotated[Which, Parse(fields.read_which)] = Which()
    about: str = ""
    when: Day = When()


class ShowDay(Request):
    route = Route.TODO
    looks = True

    when: Day = When()


class Change(ReminderRequest):
    which: Annotated[Which, Parse(fields.read_which, free=True)] = Which()


class CancelReminder(Change):
    erases = True
    continues = ("drop",)


class FinishReminder(Change):
    continues = ("done",)


class ResumeReminder(Change):
    pass


class RewordReminder(Change):
    erases = True

    to: str = ""


class NameReminder(RewordReminder):
    """A subject sent after a reminder that was set without one."""


class MoveReminder(Change):
    erases = True
    continues: ClassVar[tuple[str, ...]] = ("when",)

    when: Annotated[When | None, Parse(respelled("time", fields.read_new_time), dated=True)] = None
    asked_about: Annotated[int, Parse(int)] = 0
    """The reminder whose time was asked for."""


class Snooze(MoveReminder):
    continues = ()


class VagueTime(ReminderRequest):
    """An answer to "When?" that is no time on the clock."""


class DropQuestion(ReminderRequest):
    """ "Never mind", as an answer to "When?"."""


class SkipReminder(Change):
    when: Annotated[Period | None, Parse(respelled("time", fields.read_period), dated=True)] = None


class PauseReminder(SkipReminder):
    pass


class ExtendTimer(Change):
    length: Length = None


class ShortenTimer(ExtendTimer):
    pass


class ShowZone(ReminderRequest):
    pass


class SetZone(ReminderRequest):
    place: str = ""
