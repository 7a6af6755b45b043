"""“As a PDF”: of a draft, or of a text that was just written."""

from functools import partial

from bot.core.errors import PocketdeskError
from bot.core.record import Handling
from bot.core.reply import File, Reply, excerpt
from bot.core.translation import _, ngettext
from bot.language.phrasing import keywords
from bot.language.times.zones import country_code
from bot.media.apart import run_apart
from bot.pages import printing
from bot.pages.browser import PageHangs
from bot.skills.data import LARGEST_FILE
from bot.skills.drafts import delivery
from bot.skills.everyday.zone import zone_of
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome
from bot.skills.publishing import naming
from bot.skills.publishing.requests import AsPdf
from bot.skills.turn import Turn
from storage.drafts import Page

TOOL = "pdf"
MOST_PAGES = 30


async def send(turn: Turn, request: AsPdf) -> Outcome:
    if text := _text_meant(turn, request):
        await turn.queue(Lane.MEDIA)
        html = await run_apart(partial(printing.text_as_page, text), what="that text", warm=True)
        pdf, about = await _print(turn, Page(html.encode()), may_shrink=False)
        return _sent(
            Reply(
                _("“{text}” as a PDF: {sheets}", text=excerpt(text, 40), sheets=about),
                file=File("text.pdf", pdf),
            )
        )
    from bot.pages.readiness import warnings  # keeps the parser out of the bot's start-up

    version = await naming.meant(turn, request)
    pdf, about = await _print(turn, version.page, may_shrink=True)
    remarks = await run_apart(partial(warnings, version.page, online=False), what="that page")
    caption = [
        _(
            "Version {number} of {title} as a PDF: {sheets}",
            number=version.number,
            title=version.draft.title,
            sheets=about,
        ),
        *remarks,
    ]
    await turn.open_draft(version.draft.id)
    await delivery.load(turn, version.draft.id)  # Another topic may have deleted it meanwhile.
    file = File(f"{delivery.file_stem(version)}.pdf", pdf)
    ref = f"draft:{version.draft.id}:{version.number}"
    return _sent(Reply("\n".join(caption), file=file, ref=ref))


def _text_meant(turn: Turn, request: AsPdf) -> str | None:
    quote, previous = turn.message.quote, turn.conversation.previous
    names_a_draft = naming.DRAFT_WORDS.intersection(keywords(request.words))
    if request.name or names_a_draft or delivery.quotes_draft(turn):
        return None
    if quote and quote.attachments:
        raise PocketdeskError(_("I make PDFs of pages and of text, and can't convert other files."))
    is_just_written = previous and previous.handled_as is Handling.CONVERSATION
    # With a draft open, a line of talk about it is not what anyone would print.
    is_a_piece = not turn.has_draft or (turn.that or "").count("\n") > 2
    return turn.that if quote or (is_just_written and is_a_piece) else None


async def _print(turn: Turn, site: Page, *, may_shrink: bool) -> tuple[bytes, str]:
    if len(site.paths) > MOST_PAGES:
        raise PocketdeskError(
            _("That site has over {most} pages, too many for one PDF.", most=MOST_PAGES)
        )
    paper = printing.paper_in(country_code((await zone_of(turn)).key))
    turn.progress.working()
    pages, caveats = {}, set()
    for path in site.paths:
        browser = await delivery.browser_for(turn, page := site.at(path))
        try:
            pages[path] = await printing.printed(browser, page.html, paper, may_shrink=may_shrink)
        except PageHangs:
            raise PocketdeskError(
                _(
                    "I gave up printing {file}: it is too long, or a script never finishes.",
                    file=path,
                )
            ) from None
        caveats.add(browser.caveat)
    home = site.paths[0]
    order = dict.fromkeys([home, *pages[home].links, *pages])
    pdfs = [pages[path].pdf for path in order if path in pages]
    pdf = await run_apart(partial(printing.joined, pdfs), what="that PDF") if pdfs[1:] else pdfs[0]
    if len(pdf) > LARGEST_FILE:
        raise PocketdeskError(_("The PDF came to more than Telegram's 50 MB, so I can't send it."))
    count = sum(each.sheets for each in pages.values())
    # Translators: {paper} is A4 or Letter.
    sheets = ngettext("{n} sheet of {paper}.", "{n} sheets of {paper}.", count, paper=paper)
    return pdf, "\n".join([sheets, *sorted(filter(None, caveats))])


def _sent(reply: Reply) -> Outcome:
    # Translators: completes “I …”.
    return Outcome([reply], Handling.LOOKUP, tool=TOOL, summary=_("sent a PDF"))
