"""Rebuilds the tagger's weights from the examples: `python -m bot.routing.train`."""
