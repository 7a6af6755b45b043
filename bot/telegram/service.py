"""The bot as one running whole."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager

from telegram import Bot
from telegram.error import InvalidToken, TelegramError

from bot.core.clock import Clock
from bot.core.errors import PocketdeskError
from bot.core.settings import Settings
from bot.runtime.runtime import Runtime, running
from bot.telegram.access import Access
from bot.telegram.connection import connected, in_plain_words, persistently
from bot.telegram.front import TelegramFront
from bot.telegram.polling import Poller
from storage.database import open_database
from storage.lock import sole_user

log = logging.getLogger(__name__)

_SHORT_DESCRIPTION = "A private assistant for notes, lists, reminders, web pages and questions."
_DESCRIPTION = (
    "I keep notes, lists and reminders, draft web pages, search the web, read documents and "
    "answer questions. Write as you would to a person; /help shows examples.\n\n"
    "This is a private bot. To use it, ask its owner for an invite."
)


async def check_token(settings: Settings) -> str:
    """The bot's username, after one try."""
    async with connected(settings) as bot:
        try:
            await bot.initialize()
        except InvalidToken:
            raise
        except TelegramError as error:
            raise PocketdeskError(f"The token is unchecked: {in_plain_words(error)}.") from None
        return bot.username


@asynccontextmanager
async def serving(
    settings: Settings, on_pairing: Callable[[str], None], clock: Clock
) -> AsyncIterator[Runtime]:
    """Answers messages until the block ends. With no owner yet, `on_pairing` gets the link."""
    with sole_user(settings.data_dir):
        async with open_database(settings.database) as database, connected(settings) as bot:
            await persistently("Connecting", bot.initialize)
            async with (
                aclosing(TelegramFront(bot, database, pacing=settings.pacing)) as front,
                running(settings, database, front, clock) as runtime,
            ):
                skills = runtime.services.skills
                commands = {command.name for skill in skills for command in skill.commands}
                access = Access(
                    bot.bot, settings.telegram_allowed_users, commands, front.answer_tap
                )
                async with database.session() as db:
                    code = await access.pairing_code(db, clock.now().timestamp())
                if code:
                    on_pairing(front.link(code))
                runtime.spawn(Poller(bot, access, runtime).run())
                runtime.spawn(front.keep_menus(skills))
                runtime.spawn(_describe(bot))
                log.info("Polling as @%s.", bot.username)
                yield runtime


async def _describe(bot: Bot) -> None:
    """What an empty chat and the profile show. Words that the owner gave @BotFather stay."""

    async def fill_in() -> None:
        if not (await bot.get_my_description()).description:
            await bot.set_my_description(_DESCRIPTION)
        if not (await bot.get_my_short_description()).short_description:
            await bot.set_my_short_description(_SHORT_DESCRIPTION)

    try:
        await persistently("Setting the description", fill_in)
    except TelegramError as error:
        log.warning("Telegram refused the description: %s", error)
