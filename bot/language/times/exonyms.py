"""Cities and countries by the names that other languages give them."""

from difflib import get_close_matches
from functools import cache

from bot.core.translation import ENGLISH, languages
from bot.language.gloss import in_english
from bot.language.times.zones import find_zones
from bot.language.tongue import tongue, unaccented

_LONGEST = 80
_ALIKE = 0.8  # enough for a case ending


def place_in_english(name: str) -> str:
    if tongue() == ENGLISH or tongue() not in languages() or len(name) > _LONGEST:
        return name
    names, key = _names(tongue()), _key(name)
    if known := in_english(name, "place") or names.get(key):
        return known
    alike = [] if find_zones(name) else get_close_matches(key, names, n=1, cutoff=_ALIKE)
    return names[alike[0]] if alike else name


def _key(name: str) -> str:
    return unaccented(name.casefold()).replace("-", " ")


@cache
def _names(language: str) -> dict[str, str]:
    from babel import Locale

    own, english = Locale(language), Locale(ENGLISH).territories
    countries = {name: english[code] for code, name in own.territories.items() if code in english}
    cities = {names["city"]: zone for zone, names in own.time_zones.items() if "city" in names}
    return {_key(name): known for name, known in (cities | countries).items() if find_zones(known)}
