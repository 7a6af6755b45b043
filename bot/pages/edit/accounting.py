"""The last check of a change against the words that asked for it."""

import re
from collections.abc import Sequence

from bot.core.reply import excerpt
from bot.core.translation import N_, _
from bot.pages.edit.job import Change, Job
from bot.pages.lexicon import idle_words, pattern, says, words_of
from bot.pages.page import Page
from bot.pages.target import find

_A_SMALL_PAGE = 10  # pieces of text
_AN_ORDER = 5  # words
_LOSES_WORDS = ("remove", "remove_text", "set_text", "replace")
_GIVES_WORDS = ("set_text", "replace", "add", "row", "restate", "set_figure", "link")
_REMOVE_IT = N_("I'm not sure that I read that right. Should I remove this?")
_CHANGE_IT = N_("I'm not sure that I read that right. Should I change this?")
_NAME = re.compile(r"(?<=[\w,:] )[A-Z][a-z]+(?:['’]s)?(?: [A-Z][a-z]+)*")


def require_what_was_named(job: Job, change: Change) -> str:
    """Words are lost only where, and as, the message says. Returns a doubt for the caption."""
    wish, named = job.wish, job.named
    touched = [(node.start, node.end) for node in change.target.nodes] if change.target else []
    touched += [(one.start, one.end) for one in change.splices]
    is_elsewhere = named and not any(
        start <= named[0].end and named[0].start <= end for start, end in touched
    )
    if _is_in_doubt(job, change) or (is_elsewhere and wish.kind in _LOSES_WORDS):
        cut = max(change.splices, key=lambda one: len(job.page.source.read(one.start, one.end)))
        words = excerpt(job.page.source.read(cut.start, cut.end), 40) or excerpt(wish.where, 40)
        question = _(_REMOVE_IT if wish.kind.startswith("remove") else _CHANGE_IT)
        question += f"\n“{words}” → “{excerpt(wish.value, 200)}”" * bool(
            wish.value and wish.guessed
        )
        job.confirm(question, f"“{words}”")
    elif named and is_elsewhere and wish.kind != "add":
        name = excerpt(job.page.source.text(named[1]), 40)
        return _("⚠️ Not confirmed: you mention “{name}”, which I left as it was.", name=name)
    elif wish.kind in ("fact", "row") and _names_a_place_that_is_not_there(job):
        return _("⚠️ Not confirmed: I made no use of “{words}”.", words=excerpt(wish.where, 40))
    return ""


def _is_in_doubt(job: Job, change: Change) -> bool:
    wish, cuts = job.wish, len(change.splices)
    if wish.doubted or (wish.guessed and wish.kind in _LOSES_WORDS):
        return True
    if wish.kind == "set_text" and not re.search(r"\d", wish.value):  # A name is never a figure.
        olds = [job.page.source.read(each.start, each.end) for each in change.splices]
        return all(pattern("a_figure").fullmatch(old) for old in olds)
    if wish.kind == "replace" and wish.other.isalpha() and wish.other.islower():
        is_a_line = wish.other in (each.strip().lower() for each in job.page.worded.values())
        return not (is_a_line or says("quoted", wish.said)) and wish.value.count(" ") > 3
    too_few = says("how_many", wish.said) and cuts == 1 and wish.amount == 1
    # "That logo" leans on the words before it, and those named nothing on the page.
    leans = cuts > 1 or len(wish.said[: max(0, wish.said.find(wish.where))].split()) > _AN_ORDER
    too_many = not job.last and pattern("points_at_one").match(wish.where) and leans
    too_many = too_many or (cuts > 1 and says("only_one_of_them", wish.said))
    return wish.kind == "remove" and bool(too_few or too_many or _takes_the_title_too(job, change))


def _takes_the_title_too(job: Job, change: Change) -> bool:
    """Whether most of the page would go, its title included."""
    page, title = job.page, job.outline.first("title")
    going = [n for n in page.worded if any(s.start <= n.start < s.end for s in change.splices)]
    return 2 * len(going) > len(page.worded) > _A_SMALL_PAGE and bool(
        title and any(map(title.holds, going))
    )


def _names_a_place_that_is_not_there(job: Job) -> bool:
    """A fact then goes to its usual place, which may be anywhere."""
    where = job.wish.where
    is_a_place = re.search(r"(?i)\b(?:part|bit|box|section|bar|strip|column|panel)$", where)
    return bool(is_a_place) and not find(job.outline, where)


def unused(jobs: Sequence[Job], after: Page) -> str:
    """A doubt about a name or a quotation in the request that is on neither version of the page."""
    wishes = [job.wish for job in jobs]
    texts = [page.source.text(page.body) for page in (jobs[0].page, after)]
    texts += [
        f"{wish.where} {wish.value} {wish.other} {wish.keep} {wish.detail}" for wish in wishes
    ]
    known = {*words_of(" ".join(texts)), *idle_words()}
    clauses = [wish.said for wish in wishes if wish.kind in _GIVES_WORDS and not wish.english]
    finders = (pattern("quoted"), _NAME)
    given = [m[0] for said in clauses for each in finders for m in each.finditer(said)]
    lacking = [each for each in given if known.isdisjoint(words_of(each))]
    if not lacking:
        return ""
    return _(
        "⚠️ Not confirmed: I made no use of “{words}”.", words=excerpt(lacking[0].strip('"“”'), 40)
    )
