"""What a caption calls parts, places, looks and colours, in the language of the turn."""

from bot.core.translation import ENGLISH, N_, _, ngettext, spoken
from bot.pages.colour_names import family, named_colour
from bot.pages.colours import Colour

# Translators: each name of a part, from "the page" on, fills the {part} of other messages.
_PARTS = (
    *(N_("the page"), N_("the header"), N_("the hero"), N_("the footer"), N_("the title")),
    *(N_("the name"), N_("the heading"), N_("the headings"), N_("the subheading")),
    *(N_("the subheadings"), N_("the subtitle"), N_("the intro"), N_("the section")),
    *(N_("the sections"), N_("the card"), N_("the cards"), N_("the item"), N_("the items")),
    *(N_("the text"), N_("the paragraph"), N_("the paragraphs"), N_("the button")),
    *(N_("the buttons"), N_("the link"), N_("the links"), N_("the nav"), N_("the image")),
    *(N_("the images"), N_("the background picture"), N_("the logo"), N_("the icon")),
    *(N_("the icons"), N_("the social links"), N_("the strip"), N_("the copyright")),
    *(N_("the table"), N_("the form"), N_("the input"), N_("the list"), N_("the quote")),
    *(N_("the divider"), N_("the sidebar"), N_("the video"), N_("the price"), N_("the prices")),
    *(N_("the phone"), N_("the email"), N_("the address"), N_("the date"), N_("the time")),
    *(N_("the year"), N_("the phone number"), N_("the WhatsApp number")),
    *(N_("the email address"), N_("the web address")),
)
# Translators: each fills the {look} of "made {part} {look}", so it must agree with nothing.
_LOOKS = (
    *(N_("bigger"), N_("smaller"), N_("wider"), N_("narrower"), N_("taller"), N_("shorter")),
    *(N_("lighter"), N_("darker"), N_("full width"), N_("black and white"), N_("bold")),
    *(N_("italic"), N_("underlined"), N_("struck through"), N_("upper case"), N_("lower case")),
    *(N_("capitalised"), N_("bulleted"), N_("scroll smoothly")),
    *(N_("red"), N_("orange"), N_("yellow"), N_("green"), N_("teal"), N_("blue"), N_("purple")),
    *(N_("pink"), N_("brown"), N_("white"), N_("grey"), N_("black")),
)
# Translators: each fills the {where} of other messages.
_PLACES = (
    *(N_("above {part}"), N_("below {part}"), N_("next to {part}"), N_("in {part}")),
    *(N_("at the top of {part}"), N_("at the end of {part}"), N_("between {part}")),
    *(N_("around {part}"), N_("inside {part}")),
)
_SAME_PLACE = {"before": "above", "after": "below", "under": "below"}


def called(noun: str, *, plural: bool = False) -> str:
    """As in "the header". A noun that no catalog has, such as a class's name, is for English."""
    ending = "es" if noun.endswith(("x", "s")) else "s"
    english = f"the {noun}{ending * plural}"
    if spoken() == ENGLISH or english in _PARTS:
        return _(english)
    return _("those parts") if plural else _("that part")


def named(name: str, noun: str) -> str:
    # Translators: {noun} is the name of a part, with any article: "the button".
    return _("the “{name}” {noun}", name=name, noun=bare(called(noun)))


def bare(label: str) -> str:
    """Without English's article. Another language's stays."""
    return label.removeprefix("the ") if spoken() == ENGLISH else label


def several(english: str, count: int) -> str:
    """For a label that is put together from the English words of a request."""
    return english if spoken() == ENGLISH else ngettext("{n} part", "{n} parts", count)


def located(place: str, label: str) -> str:
    """As in "above the footer"."""
    if spoken() == ENGLISH:
        return f"{place} {label}"
    message = f"{_SAME_PLACE.get(place, place)} {{part}}"
    return _(message if message in _PLACES else "in {part}", part=label)


def made(label: str, look: str) -> str:
    # Translators: says what was changed and how. {look} may be a colour, a size or "bold".
    return _("made {part} {look}", part=label, look=look_called(look))


def look_called(name: str) -> str:
    """A colour that has no everyday word is described by its family and its code."""
    if spoken() == ENGLISH or name in _LOOKS:
        return _(name)
    colour = named_colour(name)
    return described(colour[0]) if colour else name


def described(colour: Colour) -> str:
    name, lightness = family(colour), colour.hsl[2]
    words = _(name)
    if name not in ("white", "black") and lightness > 0.85:
        words = _("pale {colour}", colour=words)
    elif name not in ("white", "black") and lightness < 0.25:
        words = _("dark {colour}", colour=words)
    return f"{words} ({colour.css})"
