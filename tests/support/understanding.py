"""The reader as the bot makes it, with the real encoder or with none."""

import functools
from pathlib import Path

from bot.core.route import Context
from bot.core.settings import Settings
from bot.model.encoder import Encoder
from bot.routing.understand import Reader
from bot.skills.catalog import SKILLS

shared_encoder = functools.cache(Encoder)
"""The real one, loaded once instead of at every start of the bot."""


@functools.cache
def reader(with_encoder=True):
    encoder = shared_encoder(Settings().cache_dir) if with_encoder else Encoder(Path("none"))
    if with_encoder:
        encoder.load()
    return Reader(encoder, (kind for skill in SKILLS for kind in skill.requests))


def requests(text, previous=None, **context):
    return list(reader().understand(text, Context(False, previous, **context)).requests)


def edits(text):
    return reader().edits_in(text)


def decided(text, context, with_encoder=True):
    """The route, and the reader that chose it."""
    reading = reader(with_encoder).understand(text, context)
    return reading.route_in(context), reading.by


def route(text, context, with_encoder=True):
    return decided(text, context, with_encoder)[0]


def fields(*some):
    """What requests ask for, without the words that they were read from."""
    return [(each.kind(), each.model_dump()) for each in some]
