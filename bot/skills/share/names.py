"""Which group a request names. A doubtful match is no match: sending cannot be undone."""

import re
import unicodedata
from collections.abc import Sequence

from storage.people import Group

_FILLER = frozenset(
    re.findall(
        r"\S+",
        "the my our a s group groupchat chat gc please pls plz thanks now again too also as well "
        "see it in to guys folks everyone",
    )
)


def words(text: str) -> list[str]:
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return [word for word in re.findall(r"[^\W_]+", bare.casefold()) if word not in _FILLER]


def named(name: str, groups: Sequence[Group]) -> Group | None:
    wanted = words(name)
    if not wanted:
        return None
    exact = [group for group in groups if "".join(words(group.title)) == "".join(wanted)]
    matches = exact or [group for group in groups if set(wanted) <= set(words(group.title))]
    return matches[0] if len(matches) == 1 else None
