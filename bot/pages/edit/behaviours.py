"""The common wishes about behaviour, and how a rehearsal shows that each came true."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial

from bot.core.translation import N_, _
from bot.pages.edit import javascript
from bot.pages.edit.errors import EditError
from bot.pages.edit.rehearsal import Expectation, Use
from bot.pages.lexicon import first_group, pattern, says

_QUESTION = re.compile(r"\b(?:confirm|prompt)\(")
_NUMBER = re.compile(r"(?<![\d-])\d+")


def expected_of(request: str) -> list[Expectation]:
    wished = (expectation for name, expectation in _BY_PHRASE.items() if says(name, request))
    expected = [replace(expectation, seen=_(expectation.seen)) for expectation in wished]
    if later := pattern("tells_later").search(request):
        number = int(later["number"]) + bool(later["past"])
        seen = _("it came at {number}", number=number)
        hint = "Check it after the count has changed."
        expected.append(Expectation(seen, hint, partial(_tells_at, number)))
    return expected


def require_given_values(request: str, code: str) -> None:
    """Code that lacks the request's numbers or quoted words cannot be doing what it says."""
    for words in map(first_group, pattern("quoted").finditer(request)):
        if says("tells", request) and words.lower() not in code.replace("\\", "").lower():
            raise EditError(_("The model's code left out “{text}”.", text=words))
    written = {float(each) for each in re.findall(r"\d*\.?\d+", code)}
    for number in map(int, re.findall(r"(?<![\w.])\d{1,9}(?![\w.]\d|[a-z])", request)):
        # As it is, one off for a comparison, as a share, or as seconds or milliseconds.
        forms = [number - 1, number + 1, 1 + number / 100, 1 - number / 100]
        forms += [number * unit for unit in (0.01, 1, 60, 1000, 60_000)]
        if number > 2 and written.isdisjoint(round(form, 4) for form in forms):
            raise EditError(_("The model's code left out the {number}.", number=number))


def require_old_work(request: str, old: str, new: str) -> None:
    """Asked for one more thing, a small model may write it in place of what was there."""
    asks = re.search(r"(?i)\b(?:ask|confirm|sure|prompt)", request)
    if not asks and len(_QUESTION.findall(new)) > len(_QUESTION.findall(old)):
        raise EditError(_("The model's code asks a question that you didn't ask for."))
    if says("does_less", request):
        return
    for name in javascript.names_at_work(old):
        if not re.search(rf"(?<![\w$]){re.escape(name)}(?![\w$])", new):
            raise EditError(_("The model's code left out what it did with {name}.", name=name))


def _empties_the_field(old: Use, new: Use) -> bool:
    def emptying(use: Use) -> set[str]:
        return {m.action for m in use if m.typed and m.changed and "" in m.fields}

    return bool(emptying(new) - emptying(old))


def _asks_first(old: Use, new: Use) -> bool:
    asked = [m for m in new if any(dialog.startswith("confirm") for dialog in m.dialogs)]
    return any(m.changed for m in asked if m.agrees) and not any(
        m.changed for m in asked if not m.agrees
    )


def _ignores_nothing_typed(old: Use, new: Use) -> bool:
    """With empty fields some button now does less, or something else, and still takes words."""
    pairs = [(a, b) for a, b in zip(old, new, strict=False) if a.action == b.action and a.fields]
    differs = any((a.changed, a.text) != (b.changed, b.text) for a, b in pairs if not a.typed)
    return differs and any(b.changed for a, b in pairs if a.typed and a.changed)


def _takes_enter(old: Use, new: Use) -> bool:
    return any(m.changed or m.dialogs for m in new if m.action == "enter")


def _stays_positive(old: Use, new: Use) -> bool:
    return not any(re.search(r"(?<![\w])[-−]\d", m.text) for m in new)


def _takes_each_once(old: Use, new: Use) -> bool:
    return max(m.text.count("Pears") for m in new) == 1


def _tells(old: Use, new: Use) -> bool:
    return bool(_words(new) - _words(old))


def _tells_at(number: int, old: Use, new: Use) -> bool:
    """The page's own count stands at the number when the message first shows."""
    usual = _words(old)
    first = next((moment for moment in new if _words([moment]) - usual), None)
    if first is None:
        return False
    counts = Counter(_NUMBER.findall(first.text))
    was = Counter(_NUMBER.findall(old[0].text))
    return counts[str(number)] > was[str(number)]


def _words(use: Use) -> set[str]:
    return {word for m in use for word in re.findall(r"[^\W\d]+", " ".join([m.text, *m.dialogs]))}


# By their entries in phrases.toml.
_BY_PHRASE = {
    "empties_the_field": Expectation(
        N_("the field was empty after use"),
        'Add a last line that sets the value of the input to "".',
        _empties_the_field,
    ),
    "asks_first": Expectation(
        N_("it asked first, and did nothing on a no"),
        "Call confirm() first, and return if it is false.",
        _asks_first,
    ),
    "ignores_nothing_typed": Expectation(
        N_("an empty field was turned down"),
        "Check first whether the input's value is empty.",
        _ignores_nothing_typed,
    ),
    "takes_enter": Expectation(N_("the Enter key worked"), "", _takes_enter),
    "stays_positive": Expectation(
        N_("it never went below zero"), "Subtract only if it is above 0.", _stays_positive
    ),
    "takes_each_once": Expectation(
        N_("the same words were taken only once"), "Return early if it is there.", _takes_each_once
    ),
    "tells": Expectation(N_("a new message showed"), "", _tells),
}
