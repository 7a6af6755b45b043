"""Photos: put them in the open draft, read the words in them, or ask a vision model."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial

from bot.core.errors import ModelError, NotAllowedError, PocketdeskError
from bot.core.message import Attachment, Message
from bot.core.record import Handling, Status
from bot.core.registry import Ability
from bot.core.reply import Button, Reply, markdown
from bot.core.request import Spoken
from bot.core.route import Route
from bot.core.translation import N_, _
from bot.language.phrasing import without_opening
from bot.media import ocr
from bot.media.apart import run_apart
from bot.media.photos import Photo, prepare_photo
from bot.model.prompt import user
from bot.model.server import same_model
from bot.pages.photos import place_photos
from bot.skills import claims
from bot.skills.documents import act_on, save_to_workspace
from bot.skills.drafts import delivery
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome, say
from bot.skills.reading import hand, wording
from bot.skills.skill import Skill, in_words
from bot.skills.turn import STALE_BUTTON, Turn
from storage.readings import KEPT, Reading

TOOL = "photos"
_WAITING = "photos"
_STILL_MEANT_SECONDS = 30 * 60
_PAGE_SIDE, _GALLERY_SIDE, _VISION_SIDE = 1400, 1000, 768
_MOST_SEEN = 3
# Fewer are a sign or a label in a picture of something else.
_WORDS_OF_A_DOCUMENT = 12
_NOT_USED = N_("That goes ahead without the photo. For a page, say next where the photo should go.")
_PLACES = {"header": N_("Header image"), "gallery": N_("Gallery"), "logo": N_("Logo")}
_PLACE = r"(?:header|hero|banner|cover|gallery|logo|background|top|footer|section|page|draft|site)"
_PHOTO = r"(?:photo|picture|pic|image)s?"
_PLACING = re.compile(
    rf"(?i)^(?:use|put|add|place|set|insert|include|stick|swap|replace)\b"
    rf"|^(?:make|change|update|i want|i['’]d like|here['’]?s|this is)\b.*\b{_PLACE}\b"
    rf"|^(?:(?:as|for|in|into|to|on|at|the|my|our|new) )*{_PLACE}(?: {_PHOTO})?(?:,? please)?\W*$"
)
_POINTING = re.compile(
    rf"(?i)\b(?:this|that|these|those|the|my) {_PHOTO}\b|^\w+ (?:it|this|that|these|those|them)\b"
    r"(?= (?:one |ones )?(?:as|for|in|into|to|on|at|behind|under|the)\b)"
)


def _photos(message: Message) -> Sequence[Attachment]:
    """The photos that a message carries, or else replies to."""
    quote = message.quote if message.quote and not message.quote.from_bot else None
    return [
        each
        for each in message.attachments or (quote.attachments if quote else ())
        if each.kind == "photo"
        or each.name.lower().endswith((".heic", ".heif"))
        or (each.mime.startswith("image/") and "svg" not in each.mime)
    ]


async def _receive(turn: Turn) -> Outcome | None:
    if not (photos := _photos(turn.message)):
        return None
    return await _act(turn, photos, turn.id)


async def _act(turn: Turn, photos: Sequence[Attachment], sent_in: int) -> Outcome:
    # Committed first, so that words sent while this turn runs, or after it fails, find the photos.
    held = {"id": sent_in, "at": turn.now.timestamp(), "photos": list(map(asdict, photos))}
    await turn.remember(_WAITING, held)
    await turn.checkpoint()
    text = without_opening(turn.text.strip())
    if wording.save_path(text, "photo") and re.search(r"(?i)^s|workspace", text):
        named = [
            replace(each, name=f"photo-{sent_in}.jpg") if each.kind == "photo" else each
            for each in photos
        ]
        return await save_to_workspace(turn, named, text)
    is_for_another = wording.is_for_another_skill(text)
    if is_for_another and not re.match(r"(?i)make (?:this|it|these) the", text):
        if wording.passes_on(text) and (read := await _written(turn, photos, sent_in, 1)):
            return await act_on(turn, read)
        await turn.checkpoint(Reply(_(_NOT_USED), silent=True))
        return await turn.handle(replace(turn.message, attachments=(), quote=None))
    if _PLACING.search(text):
        return await _place(turn, photos, text, sent_in)
    if text:
        return await _answer(turn, photos, sent_in)
    if read := await _written(turn, photos, sent_in, _WORDS_OF_A_DOCUMENT):
        opened = await act_on(turn, read)
        where = _ask_where(photos, sent_in).replies if turn.has_draft else ()
        return replace(opened, replies=[*opened.replies, *where])
    if turn.has_draft:
        return _ask_where(photos, sent_in)
    return say(
        _("Got it. Ask me about it, or open a draft and say “use that as the header image”.")
    )


async def _written(
    turn: Turn, photos: Sequence[Attachment], sent_in: int, least_words: int
) -> list[Reading]:
    """The photos as documents, if they are of a receipt, a letter or the like."""
    if not ocr.is_installed():
        return []
    read = await hand.load(turn, range(sent_in, sent_in + len(photos)))
    for place, photo in list(enumerate(photos))[len(read) : KEPT]:
        text = await ocr.read_photo(await turn.download(photo))
        if not read and len(text.split()) < least_words:
            return []
        text = text or "[illegible]"
        read.append(Reading(sent_in + place, photo.name or "photo", "", ocr.CAVEAT, text))
    return read


async def _answer(turn: Turn, photos: Sequence[Attachment], sent_in: int) -> Outcome:
    """From the words in them where that will do, since only then can a figure be checked."""
    await turn.queue(Lane.MEDIA)
    model = await _vision_model(turn)
    if not wording.PHRASES.find("about_looks", turn.text) and (
        read := await _written(turn, photos, sent_in, _WORDS_OF_A_DOCUMENT if model else 1)
    ):
        return await act_on(turn, read)
    if model:
        return await _look(turn, photos, turn.text, model)
    remedies = [_("To add one: {command}", command="ollama pull gemma3:4b")]
    remedies += [_("To have their words read, {install}.", install=_(ocr.INSTALL_HINT))] * (
        not ocr.is_installed()
    )
    refusal = _("I can't see pictures, because I have no vision model.")
    raise PocketdeskError("\n".join([refusal, *remedies]) if turn.sender.is_owner else refusal)


def _ask_where(photos: Sequence[Attachment], sent_in: int) -> Outcome:
    places = _PLACES if len(photos) == 1 else {"gallery": N_("Add to the gallery")}
    return say(
        _("Where in the draft? Tap a place, or name a section: “put it in the menu”."),
        [Button(_(label), f"photo:{sent_in}:{place}") for place, label in places.items()],
        status=Status.WAITING,
    )


async def _prepared(turn: Turn, photos: Sequence[Attachment], side: int) -> list[Photo]:
    jobs = [partial(prepare_photo, await turn.download(photo), side) for photo in photos]
    return [await run_apart(job, what="that picture", warm=True) for job in jobs]


async def _place(turn: Turn, photos: Sequence[Attachment], request: str, sent_in: int) -> Outcome:
    base = await delivery.addressed(turn)
    base = delivery.turned_to(base, await delivery.page_named(base, request))
    turn.progress.status(_("Adding that to the page…"))
    ready = await _prepared(turn, photos, _PAGE_SIDE if len(photos) == 1 else _GALLERY_SIDE)
    browser = await delivery.browser_for(turn, base.page)
    placed = await place_photos(base.page.html, ready, request, browser)
    if placed is None:
        return _ask_where(photos, sent_in)
    outcome = await delivery.save_and_deliver(
        turn,
        base,
        placed.html,
        placed.summary,
        remark=browser.caveat,
        picture=placed.picture,
        tool=TOOL,
    )
    return replace(outcome, route=Route.DRAFT_EDIT)


async def _vision_model(turn: Turn) -> str | None:
    """The owner's choice, else the first that can see: the one in use first, cloud ones last."""
    engine = turn.services.engine
    if chosen := turn.services.settings.vision_model:
        return chosen
    installed = await engine.server.installed()
    for each in sorted(installed, key=lambda e: (e.remote, not same_model(e.name, engine.name))):
        with suppress(ModelError):  # A cloud model is described from the cloud, if at all.
            if "vision" in (await engine.described(each.name)).info.capabilities:
                return each.name
    return None


async def _look(turn: Turn, photos: Sequence[Attachment], question: str, model: str) -> Outcome:
    await turn.queue(Lane.TALK)
    turn.progress.status(_("Looking…"))
    ready = await _prepared(turn, photos[:_MOST_SEEN], _VISION_SIDE)
    done = await turn.model.write(
        [user(f"{question}\n\nAnswer briefly.", *(photo.data for photo in ready))],
        max_tokens=turn.services.engine.profile(model).scaled(300),
        model=model,
        on_text=lambda text: turn.progress.stream(claims.screen(text, final=False).shown),
    )
    answer = claims.screen(done.text, final=True).shown.strip()
    if not answer:
        raise ModelError(_("The vision model gave no answer."))
    await turn.remember_answer(answer, asked=f"(About a photo) {question}")
    unseen = (
        "\n\n" + _("I looked at the first {count} only.", count=_MOST_SEEN)
        if len(photos) > _MOST_SEEN
        else ""
    )
    reply = Reply([markdown(answer + " …" * done.cut_off), unseen], streamed=True)
    return Outcome(
        # Translators: completes “I …”.
        [reply],
        Handling.ACTION,
        tool=TOOL,
        summary=_("asked {model} about a photo", model=model),
    )


async def _follow_up(turn: Turn, *, unclaimed: bool = False) -> Outcome | None:
    """Words that come after the photo: in reply to it, or pointing back at it."""
    text = without_opening(turn.text.strip())
    is_request = _PLACING.search(text) or wording.save_path(text, "photo")
    if turn.message.forwarded or not wording.says_something(text):
        return None
    if _photos(turn.message):
        return (
            await _receive(turn) if is_request or unclaimed or wording.is_question(text) else None
        )
    held = turn.recall(_WAITING)
    if not held or turn.now.timestamp() - held["at"] > _STILL_MEANT_SECONDS:
        return None
    just_now = turn.recall(_WAITING, just_now=True) is not None
    points = bool(_POINTING.search(text))
    if not is_request:
        points = points or (just_now and unclaimed and wording.points_back(text))
        is_meant = points and wording.is_question(text)
    elif just_now:
        is_meant = points or len(text.split()) <= 2
    else:
        is_meant = points and bool(re.search(rf"(?i)\b(?:use|{_PHOTO}|gallery)\b", text))
    if not is_meant:
        return None
    return await _act(turn, [Attachment(**each) for each in held["photos"]], held["id"])


async def _unclaimed(turn: Turn) -> Outcome | None:
    return await _follow_up(turn, unclaimed=True)


async def _tapped(turn: Turn) -> Outcome:
    sent_in, place = turn.numbers(1)[0], turn.argument.partition(":")[2]
    photos = _photos((await turn.record_of(sent_in)).message)
    if not photos or place not in _PLACES:
        raise NotAllowedError(STALE_BUTTON)
    return await _place(turn, photos, place, sent_in)


class AboutPhoto(Spoken):
    """Words that plainly concern the photo in hand."""


class AboutPhotoLoosely(Spoken):
    """Words that nothing else wants, so that weaker signs will do."""


SKILL = Skill(
    route=Route.CHAT,
    abilities=[
        Ability(
            TOOL,
            N_("Photos"),
            N_(
                "put your photos in a draft, read receipts and letters if OCR is installed, "
                "and describe them if Ollama has a vision model"
            ),
            N_("send a photo with “use this as the header image”"),
            ("picture", "image", "gallery", "vision"),
        )
    ],
    buttons={"photo": _tapped},
    on_attachment=_receive,
    requests={AboutPhoto: in_words(_follow_up), AboutPhotoLoosely: in_words(_unclaimed)},
)
