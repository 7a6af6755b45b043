"""Tables. The host does the arithmetic, because a small model cannot.

    file   sheets → layout → column, table, ledger           what it holds
    words  values, periods → scanning → marks
           conditions, fitting → question → reading          what was said
    both   measuring → selecting → counting → settling       what is meant
           query → checking → figures, output                the answer

`answers` runs these once for each way that a `doubt` could go.
"""

from bot.media.tables.answers import LONGEST_QUESTION, Answer, answer, describe, for_a_model
from bot.media.tables.reading import Grip
from bot.media.tables.sheets import SUFFIXES

__all__ = ["LONGEST_QUESTION", "SUFFIXES", "Answer", "Grip", "answer", "describe", "for_a_model"]
