"""`python -m bot.routing.train`, which says what is missing before it imports torch."""

from importlib.util import find_spec

import click

from bot.core.errors import PocketdeskError
from bot.core.settings import load_settings
from bot.model.encoder import Encoder


@click.command()
@click.option("--messages", default=160_000, show_default=True, help="How many to train on.")
@click.option("--resume", is_flag=True, help="Go on from the present weights.")
def main(messages: int, resume: bool) -> None:
    """Rebuild the tagger's weights from the examples."""
    if find_spec("torch") is None:
        raise SystemExit("Training needs torch. Install it with: scripts/venv train")
    from bot.routing.train.fit import train

    try:
        encoder = Encoder(load_settings().cache_dir)
        encoder.load()
    except PocketdeskError as error:
        raise SystemExit(str(error)) from None
    train(encoder, messages, resume)


if __name__ == "__main__":
    main()
