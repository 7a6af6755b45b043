"""New opening hours, merged with those on the page and written in their markup."""

import re
from html import escape

from bot.core.reply import excerpt
from bot.core.translation import _, speaking
from bot.language.times.grammar.rule import WEEKDAYS
from bot.pages.calendar_words import InEnglish
from bot.pages.compose.section import Item, Section, capitalised, section
from bot.pages.edit import made_up, sections
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Change, Job
from bot.pages.edit.stated import reading_the, when_lines
from bot.pages.edit.text_search import Span, rewritten
from bot.pages.edit.wording import chosen
from bot.pages.facts import DAY, Kind
from bot.pages.hours import ANY_DAY, Hours, Stretch, hours_in, readings_of, taken_from
from bot.pages.lexicon import idle_words, words_of
from bot.pages.page import Page
from bot.pages.source import Excerpt, Node, Source, Splice, is_inline
from bot.pages.target import find

_A_DAY = re.compile(
    rf"(?i)\b(?:{DAY}|week ?(?:day|end)s?|daily|every ?day|7 days|open(?=[\s\x01]+\d))"
)
_MEETS = re.compile(r"(?i)\b(?:meet|rehears|train|practi[sc]|play|club night)")
_WHICH_END = re.compile(r"(?i) (?:close|closing|finish|start|open|opening)$")
_WINDOW, _MOST_WINDOWS = 6000, 60
_SAYS_NOTHING = {"open", "opening", "hours", "times", "were", "thanks", "close", "shut"}


def set_hours(job: Job) -> Change:
    new, notes = _asked(job)
    with reading_the(job.page):
        return _merged(job, new, notes)


def _merged(job: Job, new: Hours, notes: list[str]) -> Change:
    spots = on_the_page(job.page)
    samples = [each for each in spots if _holder_of_samples(job, each)]
    spots = _meant(job, [each for each in spots if each not in samples])
    if spots and not (new.is_24_hour or re.search(r"(?i)\d ?[ap]\.?m|noon|night", job.wish.gist)):
        new = new.in_the_halves_of(spots[0].hours)
    hours = spots[0].hours.merged(_with_its_days(job, new, spots[0].hours)) if spots else new
    is_a_club = '"@type": "Organization"' in job.page.html and _MEETS.search(job.wish.gist)
    with speaking(job.page.language):
        rows, made = hours.rows(), section("meetings" if is_a_club else "hours")
    made.items = [Item(days, aside=said) for days, said in rows] + [Item(note) for note in notes]
    if spots and hours == spots[0].hours and not notes:
        raise EditError(_("The page already gives those hours."))
    if spots:
        splices = [one for each in spots for one in _written_over(job, each, rows, notes)]
    elif samples:
        splices = _for_the_samples(job, samples[0], made)
    else:
        place = sections.place_named(job) or next(
            iter(find(job.outline, "opening hours section")), None
        )
        is_a_band = place and place.role in ("section", "footer")
        home = None if is_a_band else made_up.home_of_rows(job, Kind.TIME)
        splices = sections.put_list(job, made, place if is_a_band else home)
        splices += made_up.giving_way(job, home.nodes) if home else []
    said = "; ".join([*(f"{days} {times}" for days, times in rows), *notes])
    says = notes[0] if notes else rows[-1][1]
    return Change(
        splices, _("set the opening hours to: {text}", text=excerpt(said, 400)), says=says
    )


def on_the_page(page: Page) -> list[Stretch]:
    """Those that cover several days, or that are called opening hours."""
    source, found, at = page.source, [], page.body.start
    english = InEnglish(source.words)
    windows = 0
    for named in _A_DAY.finditer(english.text):
        if (day := english.source(*named.span())[0]) < at:
            continue
        if (windows := windows + 1) > _MOST_WINDOWS:
            break
        start, at = max(at, day - 200), day + _WINDOW
        for each in hours_in(source.words[start:at]):
            span, days = (start + each.start, start + each.end), each.hours.days
            lead = source.read(max(0, span[0] - 600), span[0])[-15 if ANY_DAY in days else -60 :]
            lead = InEnglish(lead).text
            is_called_so = re.search(r"(?i)\b(?:open(?:ing)?|hours)\b(?! day)(?<!doors open)", lead)
            node = source.node_at(span[0])
            is_an_event = any(line.holds(node) for line in when_lines(source))
            is_tabled = any("hours" in above.classes for above in node.lineage())
            if (
                (is_called_so or is_tabled or len(days) > 2)
                and page.shows(node)
                and not is_an_event
            ):
                found.append(Stretch(*span, each.hours))
    return found


def retimed(hours: Hours, old: str, new: str, said: str) -> str:
    """The days that have the old time, spelt out with the new one. Empty if that is not plain."""
    was, now = (readings_of(_WHICH_END.sub("", each)) for each in (old, new))
    named = hours_in(", ".join(_A_DAY.findall(said)) + " closed")
    shifts = {
        at: day[0]
        for at, day in hours.days.items()
        if isinstance(day, tuple) and not day[1:] and at != ANY_DAY
        if not named or at in named[0].hours.days
    }
    hits = [
        (at, end, shift[end]) for at, shift in shifts.items() for end in (0, 1) if shift[end] in was
    ]
    if not now or len({(end, time) for _at, end, time in hits}) != 1:
        return ""
    hour, minute = divmod(min(now, key=lambda each: abs(each - (hits[0][2] or 0))), 60)
    clock = f"{hour % 12 or 12}:{minute:02}{'pm' if hour > 11 else 'am'}"
    return ", ".join(
        f"{WEEKDAYS[at]} {'until' if end else 'from'} {clock}" for at, end, _was in hits
    )


def _asked(job: Job) -> tuple[Hours, list[str]]:
    """The hours, and the remarks that no table can hold. The days may lie outside the value."""
    wish = job.wish
    hours, rest = taken_from(f"open {wish.value}", is_a_shop=True)
    pieces = (re.sub(r"^open |^and ", "", each.strip()) for each in re.split(r"[,;\n]", rest))
    notes = [capitalised(each) for each in pieces if is_telling(each)]
    is_as_said = wish.value.lower() in wish.said.lower() or wish.english
    if not hours.days or (is_as_said and not hours.is_complete):
        said = re.sub(r"(?i)\b(?:not|instead of|from)\b.*" if wish.other else "$^", "", wish.said)
        stretches = hours_in(said) or hours_in(f"{wish.where} {wish.value}")
        is_of_them = stretches and all(_A_DAY.search(each) for each in notes) and not hours.days
        if stretches and (is_of_them or not notes):  # The value may be only some of their words.
            hours, notes = stretches[0].hours, []
    if not (hours.days or notes):
        raise EditError(_("What are the hours? Send them as in “open Tue to Fri 9-5, closed Sun”."))
    return hours, notes


def is_telling(words: str) -> bool:
    left = set(words_of(_A_DAY.sub("", InEnglish(words).text))) - idle_words() - _SAYS_NOTHING
    return any(word.isalpha() and len(word) > 2 for word in left)


def _meant(job: Job, spots: list[Stretch]) -> list[Stretch]:
    """The same hours are changed wherever they are."""
    if any(each.hours.days != spots[0].hours.days for each in spots):
        picked = chosen(job, [(each.start, each.end) for each in spots])
        return [each for each in spots if (each.start, each.end) in picked]
    return spots


def _with_its_days(job: Job, new: Hours, old: Hours) -> Hours:
    if ANY_DAY not in new.days:
        return new
    was = [each.hours.days.get(ANY_DAY) for each in hours_in(job.wish.other)]
    days = [at for at, day in old.days.items() if isinstance(day, tuple)]
    days = [at for at in days if old.days[at] in was] or days
    if len({old.days[at] for at in days}) != 1:
        raise EditError(_("Which days is that for? Say it as in “Monday to Friday 9-6”."))
    return Hours(dict.fromkeys(days, new.days[ANY_DAY]))


def _holder_of_samples(job: Job, spot: Stretch) -> Node | None:
    node = job.page.source.node_at(spot.end - 1)
    is_sample = any("sample" in above.classes for above in node.lineage())
    return next((n for n in node.lineage() if is_sample and n.tag in ("table", "ul")), None)


def _for_the_samples(job: Job, spot: Stretch, made: Section) -> list[Splice]:
    source, holder = job.page.source, _holder_of_samples(job, spot)
    assert holder
    markup, styles = sections.list_markup(job, made)
    gone = [source.remove([holder]), *sections.without_notes(job, [holder])]
    return [source.insert_after(holder, markup), *gone, *styles]


def _written_over(
    job: Job, spot: Stretch, rows: list[tuple[str, str]], notes: list[str]
) -> list[Splice]:
    source = job.page.source
    lines = [*rows, *((note, "") for note in notes)]
    if not (units := _units(source, spot)):
        if "\1" not in source.words[spot.start : spot.end]:
            text = ", ".join(" ".join(line).strip() for line in lines).removeprefix("Open ")
            return rewritten(source, (spot.start, spot.end), text)
        gone = rewritten(source, (spot.start, spot.end), "")
        breaks = [n for n in source.select("br") if spot.start < n.start < spot.end]
        text = "<br>".join(escape(": ".join(filter(None, line))) for line in lines)
        return [
            Splice(spot.start, spot.start, text),
            *gone,
            *(Splice(n.start, n.end) for n in breaks),
        ]
    # A <dt> makes one row with its <dd>.
    model = units[:1] if hours_in(source.text(units[0])) else units[:2]
    lead = source.lead_in(units[0].start)
    markup = lead.join(_filled(source, model, spot, *line) for line in lines)
    return [Splice(units[0].start, units[-1].end, Excerpt(markup))]


def _units(source: Source, spot: Stretch) -> list[Node]:
    """The rows that it is set out in; none if it lies within one paragraph."""
    first, last = source.node_at(spot.start), source.node_at(spot.end - 1)
    common = next(node for node in first.lineage() if node.holds(last))
    parts = [n for n in common.children if n.end > spot.start and n.start < spot.end]
    if common.tag == "tr" or (common.tag == "li" and parts[1:]):
        return [] if _has_more(source, [common], spot) else [common]
    if not parts or any(is_inline(node) or node.tag == "br" for node in parts):
        return []
    return [] if _has_more(source, parts, spot) else parts


def _has_more(source: Source, units: list[Node], spot: Stretch) -> bool:
    sides = source.read(units[0].start, spot.start), source.read(spot.end, units[-1].end)
    return any(map(is_telling, sides))


def _filled(source: Source, model: list[Node], spot: Stretch, days: str, times: str) -> str:
    spans = sorted(s for top in model for node in top.walk() for s in source.own_spans(node))
    slots: list[Span] = [span for span in spans if span[1] > spot.start]
    colon = ":" * source.read(*slots[0]).endswith(":") * bool(times)
    texts = [days + colon, times] if slots[1:] else [": ".join(filter(None, [days, times]))]
    texts += [""] * len(slots)
    edits = [
        Splice(*slot, escape(text, quote=False)) for slot, text in zip(slots, texts, strict=False)
    ]
    edits += [cut for top in model for n in top.walk() for cut in source.drop_attribute(n, "id")]
    copies = (source.excerpt(n, [e for e in edits if n.start <= e.start < n.end]) for n in model)
    return source.lead_in(model[-1].start).join(copies)
