"""Every kind of wish, and the step that makes it."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.core.reply import excerpt
from bot.core.translation import N_, _
from bot.pages.edit import (
    add,
    contacts,
    edges,
    facts,
    layout,
    lettering,
    links,
    paint,
    palette,
    reword,
    rewrite,
    rows,
    script,
    sizes,
    spacing,
    structure,
    taste,
    widgets,
    wording,
)
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Ambiguous, Change, Job, Wish

BY_HOST: dict[str, Callable[[Job], Change]] = {
    "colour": paint.colour,
    "shade": paint.shade,
    "gradient": paint.gradient,
    "hover": paint.hover,
    "contrast": paint.contrast,
    "scheme": palette.scheme,
    "recolour": palette.recolour,
    "greyscale": palette.greyscale,
    "size": sizes.size,
    "width": sizes.width,
    "height": sizes.height,
    "spacing": spacing.spacing,
    "leading": spacing.leading,
    "tracking": spacing.tracking,
    "declare": lettering.declare,
    "words": lettering.words,
    "font": lettering.font,
    "corners": edges.corners,
    "shadow": edges.shadow,
    "border": edges.border,
    "align": layout.align,
    "columns": layout.columns,
    "sticky": layout.sticky,
    "fit": layout.fit,
    "replace": wording.replace_text,
    "set_text": wording.set_text,
    "set_value": wording.set_value,
    "set_figure": wording.set_figure,
    "restate": wording.restate,
    "fact": facts.fact,
    "reprice": facts.reprice,
    "remove_fact": contacts.remove_contact,
    "row": rows.add_rows,
    "sort": rows.sort_rows,
    "link": links.link,
    "remove_text": wording.remove_text,
    "remove_emoji": wording.remove_emoji,
    "remove": structure.remove,
    "move": structure.move,
    "swap": structure.swap,
    "widget": widgets.widget,
    "speed": script.speed,
}
# These ask the model, though only for what the host cannot supply.
WITH_MODEL: dict[str, Callable[[Job], Awaitable[Change]]] = {
    "add": add.add,
    "reword": reword.reword,
    "translate": reword.translate,
    "theme": taste.theme,
    "restyle": taste.restyle,
    "script": script.script,
    "fragment": rewrite.fragment,
    "whole_page": rewrite.whole_page,
}
_UNCLEAR = N_(
    "I didn't follow “{words}”. Name the part and the change, as in “make the title bigger”."
)
_OFFERS = {
    N_("Another colour"): Wish("colour"),
    N_("Another font"): Wish("font"),
    N_("Bigger"): Wish("size"),
    N_("Smaller"): Wish("size", amount=-1),
}


async def make(job: Job) -> Change:
    kind = job.wish.kind
    if kind in BY_HOST:
        return BY_HOST[kind](job)
    change = await WITH_MODEL[kind](job)
    if kind in ("add", "reword", "fragment", "whole_page") and job.writer.usage.inferences:
        facts.refuse_inventions(job, change)
    return change


def settled(job: Job) -> Job:
    """The job with its kind decided, for a wish that only found fault."""
    wish = job.wish
    if wish.kind == "unclear":
        raise EditError(_(_UNCLEAR, words=excerpt(wish.other or wish.said, 60)))
    if wish.kind == "lacks":
        raise EditError(_("What should it be instead? Tell me in one message: change … to …"))
    if wish.kind != "fault":
        return job
    target = job.target()
    offers = {N_("A new look for the page"): Wish("theme")}
    if not target.is_page:
        offers |= {label: replace(each, where=wish.where) for label, each in _OFFERS.items()}
    if (pick := next(job.picks, None)) is None:
        question = _(
            "What should I try for {part}? Pick one, or tell me in your own words.",
            part=target.label,
        )
        raise Ambiguous(question, [_(label) for label in offers])
    return replace(job, wish=replace([*offers.values()][pick], said="another theme", english=""))
