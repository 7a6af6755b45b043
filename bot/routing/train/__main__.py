"""`python -m bot.routing.train`, which says what is missing before it imports torch."""

import random
from importlib.util import find_spec

import click

from bot.core.errors import PocketdeskError
from bot.core.settings import load_settings
from bot.model.encoder import Encoder
from bot.routing.train import spelling
from bot.routing.train.batches import batches
from bot.routing.train.examples import Examples
from bot.routing.train.languages import AllEdits, AllLanguages


@click.command()
@click.option("--messages", default=160_000, show_default=True, help="How many to train on.")
@click.option("--resume", is_flag=True, help="Go on from the present weights.")
@click.option("--edits", is_flag=True, help="Train the tagger of page edits.")
@click.option("--languages", is_flag=True, help="Train the tagger of other languages.")
def main(messages: int, resume: bool, edits: bool, languages: bool) -> None:
    """Rebuild a tagger's weights from its examples."""
    if find_spec("torch") is None:
        raise SystemExit("Training needs torch. Install it with: scripts/venv train")
    from bot.routing.train.fit import TOKENS_IN_A_BATCH, train

    try:
        encoder = Encoder(load_settings().cache_dir)
        encoder.load()
    except PocketdeskError as error:
        raise SystemExit(str(error)) from None
    sort = AllEdits if edits else AllLanguages if languages else Examples
    examples = sort(random.Random(int(resume)))
    if isinstance(examples, AllLanguages):
        spelling.train(examples)
    made = batches(examples, encoder.tokens, messages, TOKENS_IN_A_BATCH)
    train(encoder.folder, examples, made, resume)


if __name__ == "__main__":
    main()
