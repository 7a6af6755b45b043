"""Why a page is incomplete. A fault is stored, and told to the model, in English."""

import re

from bot.core.translation import N_, _

# Translators: follows “This page is incomplete:”.
CUT_OFF = N_("it breaks off before the end.")
# Translators: follows “This page is incomplete:”.
NEEDS_A_FILE = N_("it needs a script that isn't in the file ({detail}).")
# Translators: follows “This page is incomplete:”.
LEFT_OUT = N_("a comment stands where part of it should be.")
# Translators: follows “This page is incomplete:”.
EMPTY = N_("it is empty.")
# Translators: follows “This page is incomplete:”.
HANGS = N_("its script never finishes.")
# Translators: follows “This page is incomplete:”.
FAILS = N_("its script fails ({detail}).")


def in_words(fault: str) -> str:
    """As the person reads it. What follows the fault itself stays as it is."""
    for known in (CUT_OFF, NEEDS_A_FILE, LEFT_OUT, EMPTY, HANGS, FAILS):
        if found := re.match(re.escape(known).replace(r"\{detail\}", "(?P<detail>.*)"), fault):
            return _(known, **found.groupdict()) + fault[found.end() :]
    return fault
