"""Vague wishes about looks. The model, when it is needed, only picks a theme or writes a value."""

import re
from functools import partial
from typing import Any, Literal

import tinycss2
from pydantic import create_model

from bot.core.translation import _
from bot.media.apart import at_home
from bot.model.prompt import Prompt
from bot.model.writer import Writer
from bot.pages.colours import parse_colour
from bot.pages.compose import themes
from bot.pages.compose.library import table as compose_table
from bot.pages.css import covers, written_style
from bot.pages.edit import asking, palette
from bot.pages.edit.errors import EditError
from bot.pages.edit.inherit import holders
from bot.pages.edit.job import Change, Job
from bot.pages.edit.lettering import set_font
from bot.pages.edit.styler import Styler
from bot.pages.lexicon import respelled, says, table
from bot.pages.source import Splice
from bot.pages.target import whole_page

_STYLIST = "Reply with the fewest CSS declarations that do what is asked, and nothing else."
_EXAMPLE = ("make the box see-through (it is a box)", "opacity: 0.6;")
_CHOOSER = "Pick the web page theme that best gives the look asked for. Answer in JSON."
_DECLARATION = re.compile(r"(?<![a-z-])([a-z-]+)\s*:\s*([^;{}\n]+)[;\n}]")
# A small model adds these unasked, so each is kept only if the request has a word for it.
_ONLY_IF_ASKED = {
    "background": "background|highlight|behind|stand out|pop",
    "color": "colour|highlight|stand out|pop|mute|subtle|fade",
    "font-family": "font|elegant|fancy|playful",
    "font-size": "size|stand out|pop|prominent|subtle",
}
_NEVER = "anim|display|position|float|white-space|overflow|line-height|margin|padding|text-align"
_UNSAFE = re.compile(r"(?i)url\(|var\(|image-set|[<>\\@\"]")
_MOST_DECLARATIONS = 3


async def theme(job: Job) -> Change:
    """A composed page changes theme. Any other takes the theme's colour, fonts and corners."""
    html = job.page.html
    current = themes.theme_of(html)
    name = _theme_asked_for(respelled(job.wish.gist), current) or await _chosen_theme(job, current)
    if current is None:
        return _in_the_manner_of(job, name)
    splices = [_difference(html, themes.switch_theme(html, name))]
    summary = _("switched to the {name} theme", name=name)
    return Change(splices, summary, whole_page(job.outline), _("Say “another theme” for more."))


def _is_enough(unasked: list[str], so_far: str) -> bool:
    return len(_usable(so_far, unasked)) >= _MOST_DECLARATIONS


async def restyle(job: Job) -> Change:
    page, target, styler, said = job.page, job.target(), Styler(job.page), job.wish.said
    is_text = page.worded_in(target.nodes) and not page.paint(target.nodes[0])
    kind = "text" if is_text else "a picture" if target.role == "image" else "a box"
    repairs = {} if job.writer.profile.follows_instructions else _ONLY_IF_ASKED
    unasked = [names for names, words in repairs.items() if not re.search(words, respelled(said))]
    reply = await job.writer.write(
        asking.prompt(_STYLIST, f"{said} (it is {kind})", _EXAMPLE),
        max_tokens=60,
        temperature=0.7 if job.attempt else 0.1,
        on_text=partial(_is_enough, unasked),
    )
    if not (style := _usable(reply.text if reply.cut_off else f"{reply.text};", unasked)):
        raise EditError(_("The model gave me no style that I could use."))
    state = ":hover" if says("hover", said) else ""
    for name, value in style.items():
        is_inherited = name.startswith(("font", "color")) and not state
        nodes = holders(page, target.nodes, name) if is_inherited else target.nodes
        styler.set(nodes, name, value, state=state)
    summary, remark = (
        _("restyled {part}", part=target.label),
        _("I set {css}.", css=written_style(style)),
    )
    return Change(styler.splices(), summary, target, remark, rehearse=bool(state))


def _usable(reply: str, unasked: list[str]) -> dict[str, str]:
    """The declarations that are safe, can be confirmed in the browser, and were asked for."""
    usable = {}
    for name, written in _DECLARATION.findall(reply):
        value = re.sub(r"/\*.*|!important", "", written).strip()
        is_watched = any(covers(name, watched) for watched in table("watched")["properties"])
        if is_watched and _is_safe(value) and not re.match("|".join([_NEVER, *unasked]), name):
            usable[name] = value
    return dict(list(usable.items())[:_MOST_DECLARATIONS])


def _is_safe(value: str) -> bool:
    """Whether it is complete, loads nothing, and cannot end the rule or attribute it is put in."""
    is_closed = value.count("(") == value.count(")") and value.count("'") % 2 == 0
    is_sound = all(token.type != "error" for token in tinycss2.parse_component_value_list(value))
    return bool(value) and is_closed and is_sound and not _UNSAFE.search(value)


def _theme_asked_for(said: str, current: str | None) -> str | None:
    """The theme that its words name, or for "another", the next one."""
    wanted = re.sub(r"\b(?:less|too|not so) \w+", "", said)
    plain = re.sub(r"(?:er|i[sz]e)\b", "", re.sub(r"ier\b", "y", wanted))  # "classier", "warmer"
    if (name := themes.theme_named(f"{wanted} {plain}")) and name != current:
        return name
    names = themes.theme_names()
    if re.search(r"\b(?:different|another|other|next|new|change|switch)\b", said):
        return names[(names.index(current) + 1) % len(names) if current else 0]
    return None


async def _chosen_theme(job: Job, current: str | None) -> str:
    names = [name for name in themes.theme_names() if name != current]
    names = [name for name in names if job.page.is_dark or not themes.is_dark(name)]
    moods = (" ".join(compose_table("themes")[name]["words"].split()[1:4]) for name in names)
    menu = "\n".join(map("{}: {}".format, names, moods))
    prompt = asking.prompt(f"{_CHOOSER}\n{menu}", job.wish.said)
    return await at_home(partial(_one_of, job.writer, prompt, names))


async def _one_of(writer: Writer, prompt: Prompt, names: list[str]) -> str:
    one_of: Any = Literal[tuple(names)]
    choice = await writer.fill(prompt, create_model("Choice", theme=(one_of, ...)), max_tokens=24)
    return str(choice.model_dump()["theme"])


def _in_the_manner_of(job: Job, name: str) -> Change:
    page, outline, styler, style = job.page, job.outline, Styler(job.page), themes.properties(name)
    if accent := parse_colour(style["accent"]):
        palette.recolour_into(outline, styler, palette.main_colour(outline), accent)
    summary = _("gave the page the {name} theme's colour", name=name)
    if "colour" not in respelled(job.wish.gist):
        summary = _("gave the page the {name} theme's colour, fonts and corners", name=name)
        styler.set([page.body], "font-family", style["font-body"])
        set_font(page, styler, outline.role("heading"), style["font-heading"])
        boxed = {"border-radius": style["radius"], "box-shadow": style["shadow"]}
        styler.set_all([card for card in outline.role("card") if page.is_boxed(card)], boxed)
        buttons = [node for node in outline.role("button") if node in page.worded]
        styler.set(buttons, "border-radius", style["button-radius"])
    return Change(styler.splices(), summary, whole_page(outline))


def _in_common(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def _difference(old: str, new: str) -> Splice:
    """The one splice that turns `old` into `new`."""
    start = _in_common(old, new)
    tail = _in_common(old[start:][::-1], new[start:][::-1])
    return Splice(start, len(old) - tail, new[start : len(new) - tail])
