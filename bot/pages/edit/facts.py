"""A fact that the person gives: what kind it is, and its way onto the page."""

import re
from dataclasses import replace
from decimal import Decimal

from bot.core.reply import excerpt
from bot.core.translation import _, figure, ngettext
from bot.pages import labels
from bot.pages.edit import contacts, dates, hours, rows, sections, wording
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import IT, Change, Job
from bot.pages.edit.stated import kind_called, regions_of, stated
from bot.pages.facts import (
    CONTACT,
    WHEN,
    Fact,
    Kind,
    claims_in,
    facts_in,
    networks_in,
)
from bot.pages.lexicon import words_of
from bot.pages.prices import AMOUNT, FREE, PER, sign_of, written
from bot.pages.source import Source, Splice
from bot.pages.target import Target

_BARE_PRICE = re.compile(rf"(?i)(?:from )?\d{{1,6}}(?:[.,]\d\d\d?)?{PER}?")
_AFTER_A_PLACE = re.compile(r"(?i)(?:[ ,.]|\b(?:and|on|at|to|from|phone|call|email)\b){1,9}$")
A_CHANGE = re.compile(r"(?i)\b(?:is|are|now|be|to|make|costs?)\b")
_NUMBER = re.compile(r"\d(?:[\d,.]*\d)?")


def read(label: str, value: str) -> list[Fact]:
    """The typed facts in a value. What it is called settles what its words leave open."""
    kind, value = kind_called(label), value.strip(" ,:")
    lead = f"{label} " if kind in (Kind.WHATSAPP, Kind.HANDLE) else ""
    found = [replace(f, start=f.start - len(lead)) for f in facts_in(lead + value)]
    found = [each for each in found if each.kind is not Kind.PLACE]
    others = [each for each in found if each.kind is not Kind.ADDRESS]
    place = _AFTER_A_PLACE.sub("", value[: others[0].start] if others else value)
    if kind is Kind.ADDRESS and place:
        return [Fact(kind, place), *others]
    if kind is Kind.HANDLE and not found:
        name = f"@{value}" if re.fullmatch(r"[\w.-]+", value) else value
        return [Fact(kind, name, network=network) for network in networks_in(label)]
    if found[1:] and len({each.kind for each in found}) == 1 and found[0].kind not in CONTACT:
        return [replace(found[0], text=value[found[0].start : found[-1].end])]  # "£3, or 4 for £10"
    if found:
        return found
    if value.lower() == FREE.lower() and kind in (None, Kind.PRICE):
        return [Fact(Kind.PRICE, FREE)]
    if dates.ONLY_A_DAY.fullmatch(value):
        return [Fact(Kind.DATE, value)]
    if kind in (Kind.PRICE, *WHEN) or (kind and not value):
        return [Fact(kind, value)]
    return [Fact(Kind.PRICE, value)] if not label and _BARE_PRICE.fullmatch(value) else []


def fact(job: Job) -> Change:
    wish = job.wish
    if wish.detail == "hours":
        return hours.set_hours(job)
    found = [] if "year" in wish.detail else read(wish.detail, wish.value)
    if not found:
        return _number(job)
    if found[0].kind in (*CONTACT, Kind.ADDRESS):
        return contacts.set_contact(job, found[0])
    if not wish.value:
        noun = labels.called(found[0].label.lower())
        raise EditError(_("What should {fact} be? Send it as “{fact} is …”.", fact=noun))
    return (
        _price(job, FREE if found[0].text == FREE else wish.value)
        if found[0].kind is Kind.PRICE
        else dates.set_when(job, found[0])
    )


def reprice(job: Job) -> Change:
    source, by, unit = job.page.source, Decimal(str(job.wish.amount)), job.wish.detail
    prices = [each for each in stated(job.page, Kind.PRICE) if not each.sample]
    if place := sections.place_named(job):
        prices = [each for each in prices if each.is_in(place.nodes)]
    if not prices:
        raise EditError(_("I couldn't find any prices on the page."))
    splices = []
    for each in prices:
        per = re.search(f"{PER}$", source.words[slice(*each.span)])
        for number in _NUMBER.finditer(
            source.words, each.span[0], each.span[1] - len(per[0] if per else "")
        ):
            has_a_comma = re.fullmatch(r"\d+,\d\d", number[0])  # as in "4,50 €"
            plain = number[0].replace(",", ".") if has_a_comma else number[0]
            if not re.fullmatch(r"\d+(,\d{3})*(\.\d\d?)?", plain) or re.search(
                r"\d[pk]\b", each.fact.text
            ):
                raise EditError(
                    _(
                        "I can't be sure how to read {text}, so change each price itself.",
                        text=each.fact.text,
                    )
                )
            old = Decimal(plain.replace(",", ""))
            new = max(Decimal(0), old * (1 + by / 100) if unit else old + by)
            grouping, places = "," * ("," in plain), 2 if "." in plain or new % 1 else 0
            text = f"{new:{grouping}.{places}f}"
            splices.append(Splice(*number.span(), text.replace(".", ",") if has_a_comma else text))
    count, step = len(prices), figure(f"{abs(job.wish.amount):g}{unit}")
    if by > 0:
        summary = ngettext(
            "raised {n} price by {step}", "raised {n} prices by {step}", count, step=step
        )
    else:
        summary = ngettext(
            "lowered {n} price by {step}", "lowered {n} prices by {step}", count, step=step
        )
    return Change(splices, summary, Target(tuple(each.node for each in prices), _("the prices")))


def refuse_inventions(job: Job, change: Change) -> None:
    """A model may repeat a price, an hour or a contact detail, and may add none."""
    source = job.page.source
    code = source.select("style, script")
    shown = (s for s in change.splices if not any(n.start < s.start < n.end for n in code))
    new = Source(" ".join(each.text for each in shown))
    samples = {claim for node in new.select(".sample") for claim in claims_in(new.text(node))}
    known = f" {' '.join(words_of(f'{source.text(source.body)} {job.wish.said} {job.material}'))} "
    for line in re.split("\1+", new.words):
        for claim in claims_in(" ".join(re.sub("[\0\2]", "", line).split())[:4000]):
            if claim not in samples and f" {' '.join(words_of(claim))} " not in known:
                raise EditError(
                    _(
                        "The model made up “{text}”, so I didn't use its words.",
                        text=excerpt(claim, 40),
                    )
                )


def _price(job: Job, new: str) -> Change:
    wish, there = job.wish, rows.rows_on(job.outline, Kind.PRICE)
    name = "" if wish.where == IT else wish.where
    found, is_sure = rows.resembling(there, name)
    is_named = bool(rows.name_words(name))
    # "Both hands" is one row beside "one hand", and words that name a row are not about the last.
    if not wish.other and (said := rows.named_in_full(found if is_named else there, wish.said)):
        found, is_sure, is_named = [said], is_sure or not is_named, True
    elif wish.where == IT and job.last:
        found, is_sure = [row for row in there if row.value.is_in(job.last.nodes)], True
    if old := _NUMBER.search(wish.other):
        was_that = [r for r in found or there if amount_of(r.value.fact.text) == amount_of(old[0])]
        found, is_sure = was_that or found, bool(found or (was_that and wish.everywhere))
    elif found and rows.name_words(found[0].name) > rows.name_words(name):
        is_sure = bool(A_CHANGE.search(wish.gist))  # "tea £3" may be new beside "Iced tea"
    if not found and (is_named or not there):
        return rows.add_row(job, name if is_named else wish.detail or "Price", new)
    found = found or there
    options = [Target((row.value.node,), f"{row.name} ({row.value.fact.text})") for row in found]
    if is_named and not is_sure:
        another = Target((job.page.body,), _("A new row, “{name}”", name=excerpt(name, 30)))
        picked = job.choose([*options[:5], another], allow_all=False)
        if picked is another:
            return rows.add_row(job, name, new)
    elif (
        wish.everywhere
        or (is_named and len({each.label for each in options}) == 1)
        or (is_named and re.search(r"(?i)\b(?:both|all)\b", wish.gist))
    ):
        picked = Target((), "")
    else:
        picked = job.choose(options)
    found = [row for row, option in zip(found, options, strict=True) if option == picked] or found
    was = found[0].value
    like = sign_of([*regions_of(job), ""][0]) if was.sample or was.fact.text == FREE else ""
    new = _stepped([row.value.fact.text for row in found], new, wish.gist)
    text = says = written(new, like or was.fact.text)
    per, own = (re.search(f"{PER}$", each) for each in (was.fact.text, text))
    if per and own and words_of(per[0])[-1][:2] == words_of(own[0])[-1][:2]:  # "a month", "/mo"
        text = says = text.removesuffix(own[0])
    if per and re.search(r"\d\W?$", text):
        text += per[0]
    splices = [one for row in found for one in wording.swapped(job, row.value.span, text)]
    subject = (
        f"“{excerpt(found[0].name, 40)}”" if found[0].name and found[0].nodes else _("the price")
    )
    summary = (
        _("set {part} to {new}", part=subject, new=text)
        if was.sample
        else _("changed {part} from {old} to {new}", part=subject, old=was.fact.text, new=text)
    )
    return Change(
        splices, summary, Target(tuple(row.value.node for row in found), _("the price")), says=says
    )


def _stepped(olds: list[str], new: str, said: str) -> str:
    """ "Up by £2" is no new price of £2."""
    step = re.search(
        rf"(?i)\b(?:(?P<up>up(?: by)?|(?:increas|rais|ris)\w+ (?:\w+ ){{0,3}}by)"
        rf"|down(?: by)?|(?:reduc|lower|dropp?)\w* (?:\w+ ){{0,3}}by) {re.escape(new)}",
        said,
    )
    if not step or re.search(
        r"(?i)\b(?:put|stick|top|touch|pick|set|make|write)\w*[ -](?:up|down) \W?\d", said
    ):
        return new
    was, by = (
        re.fullmatch(r"\D*(\d+(?:\.\d\d)?)(?:[^\dpk%]\D*)?", each) for each in (olds[0], new)
    )
    if not (was and by) or len(set(olds)) > 1:
        raise EditError(
            _("I can't be sure how to read {text}, so change each price itself.", text=new)
        )
    amount = max(Decimal(0), Decimal(was[1]) + Decimal(by[1]) * (1 if step["up"] else -1))
    return olds[0].replace(was[1], str(amount), 1)


def amount_of(price: str) -> str:
    return re.sub(r"[.,]00$", "", "".join(re.findall(AMOUNT, price)[:1]))


def _number(job: Job) -> Change:
    """A year or a reference takes the place of one of the same length."""
    source, new, label = job.page.source, job.wish.value, job.wish.as_written(job.wish.detail)
    if not re.fullmatch(r"#?\d{4,}", new):
        raise EditError(
            _(
                "I couldn't read “{text}” as the {label}. Check it for a slip.",
                text=excerpt(new, 40),
                label=label,
            )
        )
    new = new.lstrip("#")
    shape = r"(?:19|20)\d\d" if "year" in job.wish.detail else rf"\d{{{len(new)}}}"
    numbers = re.compile(rf"(?<![\w.,£$€-]){shape}\b").finditer(source.words, source.body.start)
    spans = [match.span() for match in numbers]
    if not (spans := wording.near_what_is_named(job, spans) or spans):
        raise EditError(_("The page has no {label} like {new} to change.", label=label, new=new))
    if len({source.read(*span) for span in spans}) > 1:
        spans = wording.chosen(job, spans)
    splices = [one for span in spans for one in wording.swapped(job, span, new)]
    summary = _("changed {old} to {new}", old=source.read(*spans[0]), new=new)
    return Change(splices, summary, wording.holding(source, spans, f"“{new}”"), says=new)
