"""Time zones by the names people give them: a city, a country, an abbreviation or an offset."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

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
_TITLE = re.compile(r"(?: (?:standard|daylight(?: savings?)?))?(?: time)?(?: zone| timezone)?$")
_NOT_TOWNS = frozenset({"north", "south", "east", "west", "central", "latin", "new", "and", "or"})
_MOST_CHOICES = 8


def find_zones(name: str) -> list[str]:
    """The zones that a name could mean: one, several to choose from, or none."""
    return _find(name)[:_MOST_CHOICES]


def zones_across(name: str) -> list[str]:
    """Every zone that some part of a place keeps, the main ones first."""
    zones = _find(name) + _places("partly").get(_key(name), [])
    return zones or _find(re.sub(r"['’]s$", "", name)) or towns_called(name)


def towns_called(name: str) -> list[str]:
    """For words that are known to be a place. Many a town is also a common word."""
    wanted = "|{}|".format(_key(re.sub(r"['’]s$", "", name)))
    lines = files(__package__).joinpath("towns.txt").read_text("utf-8").splitlines()
    return [line.partition("|")[0] for line in lines if wanted in line]


def region_in(name: str) -> str | None:
    """The known end of a name that is not known as a whole: the Ohio of "Xenia Ohio"."""
    for _, region in _cuts(name):
        if _region(region):
            return str(_data()["states"].get(region, region))
    return None


def _find(name: str) -> list[str]:
    if offset := _OFFSET.fullmatch(name.lower().replace(" ", "").replace("−", "-")):
        return _at_offset(offset[1], int(offset[2]), offset[3] or "00")
    key = _key(name)
    if zones := _index().get(key) or _index().get(_TITLE.sub("", key)):
        return zones
    for town, region in _cuts(name):
        if town in _index() and (zones := _within(_index()[town], region)):
            return zones
    town, _, region = name.partition(",")
    return _region(_key(region)) or _index().get(_key(town), [])


def _cuts(name: str) -> list[tuple[str, str]]:
    words = _key(name).split()
    cuts = [n for n in range(1, len(words))[-4:] if words[n - 1] not in _NOT_TOWNS]
    return [(" ".join(words[:cut]), " ".join(words[cut:])) for cut in cuts]


def _region(key: str) -> list[str]:
    return _index().get(_data()["states"].get(key, key), [])


def _within(zones: list[str], region: str) -> list[str]:
    """Those of a town's zones that fit the region after it: Paris, Texas is not in France."""
    main, state = _region(region), _data()["states"].get(region)
    allowed = main + _places("partly").get(state or region, [])
    if inside := [zone for zone in zones if zone in allowed]:
        return inside
    # "Tucson, USA" keeps a zone that is not among its country's main ones.
    countries = {_countries().get(zone) for zone in main}
    at_home = [zone for zone in zones if _countries().get(zone) in countries]
    if state and not at_home:  # WA is Western Australia too
        return main + zones
    return at_home if len(main) > 2 else []


def similar_zones(name: str) -> list[str]:
    close = get_close_matches(_key(name), _index(), n=3, cutoff=0.75)
    return list(dict.fromkeys(_index()[key][0] for key in close))


def zone_label(zone: str) -> str:
    """The database writes UTC+2 as Etc/GMT-2, which would only confuse."""
    if fixed := re.fullmatch(r"Etc/GMT([+-])(\d+)", zone):
        return f"UTC{'-' if fixed[1] == '+' else '+'}{fixed[2]}"
    return zone.removeprefix("Etc/")


def country_code(zone: str) -> str | None:
    return next((row[0] for row in _table("zone.tab") if row[2] == zone), None)


@cache
def host_zone() -> str:
    import tzlocal

    try:
        return ZoneInfo(tzlocal.get_localzone_name() or "UTC").key
    except (LookupError, ValueError, OSError):  # a host whose zone has no name, or two
        return "UTC"


def _at_offset(sign: str, hours: int, minutes: str) -> list[str]:
    if minutes != "00":
        zone = _PART_HOUR_OFFSETS.get(f"{sign}{hours}:{minutes}")
        return [zone] if zone else []
    if hours > (14 if sign == "+" else 12):
        return []
    return [f"Etc/GMT{'-' if sign == '+' else '+'}{hours}" if hours else "UTC"]


def _key(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    key = " ".join(re.findall(r"[a-z0-9+]+", re.sub(r"['.]", "", letters.replace("&", " and "))))
    return key.removeprefix("the ").replace("saint ", "st ")


def _table(name: str) -> list[list[str]]:
    lines = files("tzdata").joinpath("zoneinfo", name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


@cache
def _data() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("places.toml").read_text("utf-8"))


@cache
def _places(section: str) -> dict[str, list[str]]:
    places: dict[str, list[str]] = {}
    for zone, names in _data()[section].items():
        for name in dict.fromkeys(map(_key, names.split(", "))):
            places.setdefault(name, []).append(zone)
    return places


@cache
def _countries() -> dict[str, str]:
    """The country of each zone."""
    names = {row[0]: row[1] for row in _table("iso3166.tab")}
    return {zone: _key(names[code]) for code, _, zone, *_ in _table("zone.tab")}


@cache
def _index() -> dict[str, list[str]]:
    """Names to zones. Later sources know better and replace earlier ones."""
    index: dict[str, list[str]] = {}
    for zone in files("tzdata").joinpath("zones").read_text("utf-8").split():
        if "/" in zone and not zone.startswith("Etc/GMT"):
            index[_key(zone)] = index[_key(zone.rpartition("/")[2])] = [zone]
    by_country = defaultdict(list)
    for zone, country in _countries().items():
        index[_key(zone.rpartition("/")[2])] = [zone]
        by_country[country].append(zone)
    abbreviations = {name: [zone] for name, zone in ABBREVIATIONS.items()}
    return index | by_country | _places("places") | abbreviations
