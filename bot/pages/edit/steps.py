"""Every kind of wish, and the step that makes it."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.pages.edit import (
    add,
    edges,
    facts,
    layout,
    lettering,
    paint,
    palette,
    reword,
    rewrite,
    script,
    sizes,
    spacing,
    structure,
    taste,
    widgets,
    wording,
)
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import IT, Change, Job
from bot.pages.lexicon import pattern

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
    "fact": facts.fact,
    "reprice": facts.reprice,
    "link": wording.link,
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
_PROSE = ("subtitle", "intro", "paragraph", "quote")


async def make(job: Job) -> Change:
    kind = job.wish.kind
    if kind in BY_HOST:
        return BY_HOST[kind](job)
    return await WITH_MODEL[kind](job)


def settled(job: Job) -> Job:
    """The job with its kind decided, for a wish whose words left that open."""
    if job.wish.kind != "open":
        return job
    kind = _kind_for_the_page(job) or _kind_for_a_part(job)
    return replace(job, wish=replace(job.wish, kind=kind))


def _kind_for_the_page(job: Job) -> str | None:
    said = job.wish.said
    is_taste = pattern("taste").search(said) and not pattern("reshape").search(said)
    if pattern("whole_rewrite").search(said):
        return "whole_page"
    if job.page.source.select("script") and pattern("app_talk").search(said) and not is_taste:
        return "script"
    target = job.target()
    # "Make it pop" is about the page, whatever was edited last.
    if is_taste and job.wish.where == IT and target.role not in _PROSE:
        return "theme"
    if not target.is_page:
        return None
    if target.role == "text":
        return "reword"
    if not is_taste and len(said.split()) < 3:
        raise EditError(
            "I didn't catch what to change. Name the part and the change, as in "
            "“make the title bigger”."
        )
    return "theme" if is_taste else "whole_page"


def _kind_for_a_part(job: Job) -> str:
    said, target = job.wish.said, job.target()
    if pattern("reshape").search(said):
        return "fragment"
    if pattern("visual").search(said) or not job.page.worded_in(target.nodes):
        return "restyle"
    is_of_words = target.role in (*_PROSE, "title", "text") or pattern("tone").search(said)
    return "reword" if is_of_words else "restyle"
