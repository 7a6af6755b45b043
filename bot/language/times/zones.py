"""Time zones by the names people give them: a city, a country, an abbreviation or an offset."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

_ABBREVIATED = {
    "UTC": "utc gmt z",
    "America/New_York": "et est edt eastern",
    "America/Chicago": "ct cst cdt",
    "America/Denver": "mt mst mdt",
    "America/Los_Angeles": "pt pst pdt pacific",
    "Europe/London": "bst",
    "Europe/Berlin": "cet cest",
    "Europe/Athens": "eet eest",
    "Europe/Moscow": "msk",
    "Asia/Kolkata": "ist",
    "Asia/Singapore": "sgt",
    "Asia/Hong_Kong": "hkt",
    "Asia/Tokyo": "jst",
    "Asia/Seoul": "kst",
    "Australia/Sydney": "aest aedt",
    "Pacific/Auckland": "nzst nzdt",
}
ABBREVIATIONS = {name: zone for zone, names in _ABBREVIATED.items() for name in names.split()}
# Offsets that are not whole hours have no Etc zone; these places keep them all year.
_PART_HOUR_OFFSETS = {
    "+3:30": "Asia/Tehran",
    "+4:30": "Asia/Kabul",
    "+5:30": "Asia/Kolkata",
    "+5:45": "Asia/Kathmandu",
    "+6:30": "Asia/Yangon",
    "+9:30": "Australia/Darwin",
}
_OFFSET = re.compile(r"(?:utc|gmt)?([+-])(\d{1,2})(?::?(\d\d))?")
_MOST_CHOICES = 8


def find_zones(name: str) -> list[str]:
    """The zones that a name could mean: one, several to choose from, or none."""
    if offset := _OFFSET.fullmatch(name.lower().replace(" ", "").replace("−", "-")):
        return _at_offset(offset[1], int(offset[2]), offset[3] or "00")
    place, _, region = name.partition(",")
    zones = _index().get(_key(name)) or _index().get(_key(place), [])
    if region and (within := _index().get(_key(region))):
        # "Paris, Texas" is not in France.
        zones = [zone for zone in zones if zone in within] or within
    return zones[:_MOST_CHOICES]


def similar_zones(name: str) -> list[str]:
    close = get_close_matches(_key(name), _index(), n=3, cutoff=0.75)
    return list(dict.fromkeys(_index()[key][0] for key in close))


def zone_label(zone: str) -> str:
    """The database writes UTC+2 as Etc/GMT-2, which would only confuse."""
    if fixed := re.fullmatch(r"Etc/GMT([+-])(\d+)", zone):
        return f"UTC{'-' if fixed[1] == '+' else '+'}{fixed[2]}"
    return zone.removeprefix("Etc/")


def _at_offset(sign: str, hours: int, minutes: str) -> list[str]:
    if minutes != "00":
        zone = _PART_HOUR_OFFSETS.get(f"{sign}{hours}:{minutes}")
        return [zone] if zone else []
    if hours > (14 if sign == "+" else 12):
        return []
    return [f"Etc/GMT{'-' if sign == '+' else '+'}{hours}" if hours else "UTC"]


def _key(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return " ".join(re.findall(r"[a-z0-9+]+", letters.lower()))


def _table(name: str) -> list[list[str]]:
    lines = files("tzdata").joinpath("zoneinfo", name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


@cache
def _index() -> dict[str, list[str]]:
    """Names to zones. Later sources know better and replace earlier ones."""
    index: dict[str, list[str]] = {}
    for zone in files("tzdata").joinpath("zones").read_text("utf-8").split():
        if "/" in zone and not zone.startswith("Etc/GMT"):
            index[_key(zone)] = index[_key(zone.rpartition("/")[2])] = [zone]
    countries = {row[0]: row[1] for row in _table("iso3166.tab")}
    by_country, places = defaultdict(list), defaultdict(list)
    for code, _, zone, *_ in _table("zone.tab"):
        index[_key(zone.rpartition("/")[2])] = [zone]
        by_country[_key(countries[code])].append(zone)
    table = tomllib.loads(files(__package__).joinpath("places.toml").read_text("utf-8"))
    for zone, names in table.items():
        for name in names.split(", "):
            places[name].append(zone)
    return index | by_country | places | {name: [zone] for name, zone in ABBREVIATIONS.items()}
