"""The phrases of time, as patterns over the spelling that `words` gives."""

from bot.language.times.grammar import clocks, days, repeats, spans

RULES = (*spans.RULES, *repeats.RULES, *days.RULES, *clocks.RULES)
