"""Reading one clause. The readers are tried in order, and no model is asked."""

import re
from dataclasses import replace
from functools import cache
from itertools import islice

from bot.pages.edit import parse_content as content
from bot.pages.edit import parse_parts as parts
from bot.pages.edit.job import IT, Wish
from bot.pages.edit.parse_style import style_wishes
from bot.pages.edit.text_search import occurrences
from bot.pages.edit.widgets import widget_named
from bot.pages.lexicon import (
    first_group,
    idle_words,
    nearest_word,
    pattern,
    respelled,
    singular,
    table,
    words_of,
)
from bot.pages.outline import Outline
from bot.pages.target import find, mentioned, role_names

CARRIES_WORDS = ("set_text", "replace", "add", "script")
_HAS_HEIGHT = ("header", "hero", "footer", "nav", "image", "button", "canvas", "input")
_NO_PART = ("", IT, "text")
_LONGEST_MENDED = 300
_MOST_JOINTS = 4  # places tried for cutting a clause in two


def trimmed(text: str) -> str:
    """Without its greetings, thanks and "could you"."""
    return pattern("closing").sub("", pattern("opening").sub("", text.strip())).strip()


def read_clause(outline: Outline, clause: str) -> list[Wish]:
    """Its wishes, or one "open" wish if it is not understood even with its typos mended."""
    wishes = _understood(outline, clause)
    if len(clause) <= _LONGEST_MENDED and not (wishes and _is_placed(outline, wishes[0])):
        mended = _understood(outline, _without_slips(outline, clause))
        if mended and _is_placed(outline, mended[0]) and mended[0].kind not in CARRIES_WORDS:
            wishes = mended
    wishes = wishes or [Wish("open", loose=True)]
    if wishes[0].kind == "add" and (several := pattern("several").match(wishes[0].other)):
        wishes = [replace(wishes[0], other=f"another {singular(several['what'])}")] * (
            2 if several["two"] else 3
        )
    return [replace(wish, said=clause) for wish in wishes]


def placed(outline: Outline, wish: Wish) -> Wish:
    """An open wish with its place, which takes too long to find for every piece that is tried."""
    return replace(wish, where=_about(outline, wish.said)) if wish.kind == "open" else wish


def _understood(outline: Outline, clause: str) -> list[Wish]:
    # Readers that take the user's words for the page get them with their emoji and full stops.
    bare = trimmed(pattern("emoji").sub("", clause)).rstrip(".!? ")
    readers = [
        (_follow_up, bare),
        (content.set_text, clause),
        (_widget, bare),
        (_translation, bare),
        (content.link, bare),
        (parts.swap, bare),
        (parts.move, bare),
        (content.replacement, clause),
        (content.correction, bare),
        (content.statement, clause),
        (_behaviour, bare),
        (parts.addition, clause),
        (_rewording, bare),
        (_few_words, bare),
        (_matching, bare),
        (parts.removal, bare),
    ]
    for reader, text in readers:
        if wish := reader(outline, text):
            return [wish]
    styles, fact = _styles(bare), content.fact(outline, bare)
    # In "the chocolate cake is £4" the colour is a name.
    is_styling = styles and _is_placed(outline, styles[0]) and not (fact and fact.detail == "price")
    return [fact] if fact and not is_styling else styles


def _is_placed(outline: Outline, wish: Wish) -> bool:
    needs_no_part = wish.where in ("", IT) or wish.kind == "fact" or wish.loose
    return needs_no_part or bool(find(outline, wish.where))


def _styles(clause: str) -> list[Wish]:
    """Two colours in one clause, "blue with white text" or "white on blue", each get a wish."""
    wishes = style_wishes(clause)
    if re.search(r"(?i)\bcolou?r(?:s|ful)\b", clause) and not any(w.value for w in wishes):
        return [Wish("theme")]
    joints = [] if pattern("replace").match(clause) else re.finditer(" with | on ", clause)
    for joint in islice(joints, _MOST_JOINTS):
        first, second = style_wishes(clause[: joint.start()]), style_wishes(clause[joint.end() :])
        if not first or not second:
            continue
        if joint[0] == " on " and first[0].kind == second[0].kind == "colour":
            where = next((w.where for w in first + second if w.where not in _NO_PART), "")
            ground = replace(second[0], where=where, detail="background")
            return [ground, *(replace(w, where=where or "text", detail="text") for w in first)]
        if second[0].where in _NO_PART:
            return [*first, *(replace(wish, where=wish.where or IT) for wish in second)]
    return wishes


def _follow_up(outline: Outline, clause: str) -> Wish | None:
    text = " ".join(words_of(respelled(clause)))
    if pattern("more").match(text):
        return Wish("again", IT, amount=0.5 if pattern("slightly").search(text) else 1)
    if pattern("less").match(text):
        return Wish("again", IT, amount=-0.5)
    match = pattern("likewise").match(text)
    where = match and (match["where"] or match["also"])
    return Wish("again", where) if where and find(outline, where) else None


def _widget(outline: Outline, clause: str) -> Wish | None:
    name = widget_named(clause)
    if not name or pattern("remove").search(clause):
        return None
    if added := parts.addition(outline, clause):
        return replace(added, kind="widget", other=name)
    return (
        None
        if outline.source.select(f"#{name}") or pattern("verb").match(clause)
        else Wish("widget", other=name)
    )


def _translation(outline: Outline, clause: str) -> Wish | None:
    match = pattern("translate").search(clause)
    if not match or clause.lower().startswith("add"):
        return None
    where = match["what"] or match["where"] or ""
    language = (match["named"] or match["language"]).capitalize()
    return Wish("translate", where if mentioned(outline, where) else "", language, loose=True)


def _behaviour(outline: Outline, clause: str) -> Wish | None:
    styles = {wish.kind for wish in style_wishes(clause)}
    if styles & {"sticky", "fit", "speed"} or pattern("hover").search(clause):
        return None
    asked = clause
    if pattern("add").match(clause):
        asked = pattern("saying").split(clause)[0]
        if re.search(r"(?i)\b(?:section|paragraph|note|faq)\b", asked):
            return None
    # "Red when it's negative" is a rule, but "it would be better if it was red" is a style.
    condition = pattern("condition").search(asked)
    is_a_rule = (
        condition
        and (condition[0] != "if" or not styles)
        and outline.source.select("script, input")
    )
    if is_a_rule or pattern("interaction").search(pattern("quoted").sub("", asked)):
        return Wish("script", _about(outline, clause), loose=True)
    return None


def _rewording(outline: Outline, clause: str) -> Wish | None:
    ways = ("spelling", "shorter", "longer", "reword")
    way = next((name for name in ways if pattern(name).search(clause)), "")
    if not way or pattern("whole_rewrite").search(clause):
        return None
    where = _about(outline, pattern(way).sub(" ", re.split(r"(?i)\bmention", clause)[0]))
    found = mentioned(outline, where)
    if way in ("shorter", "longer") and found and found[0].role in _HAS_HEIGHT:
        return Wish("height", where, amount=1 if way == "longer" else -1, loose=True)
    if way == "reword" and re.search(r"(?i)\b(?:looks?|font|design|tone\b.*\bdown)\b", clause):
        return None
    return Wish("reword", where, detail=way, loose=True)


def _few_words(outline: Outline, clause: str) -> Wish | None:
    """A style for given words, wherever they are written: "make the word free bold"."""
    given = pattern("quoted").search(clause) or re.search(r"(?i)\bthe word (\S+)", clause)
    if not given or pattern("remove").match(clause):
        return None
    words, rest = first_group(given), clause.replace(given[0], "")
    styles = style_wishes(rest)
    if any(wish.where not in (*_NO_PART, "word", "words") for wish in styles):
        return None  # the quotation only names a part: the "Send" button
    is_inline = styles and all(wish.kind in ("colour", "declare", "size") for wish in styles)
    if (is_inline or "highlight" in rest.lower()) and occurrences(outline.source, words):
        return Wish("words", value=rest, other=words)
    return None


def _matching(outline: Outline, clause: str) -> Wish | None:
    match = pattern("matching").match(clause)
    if not match or not find(outline, match["other"]):
        return None
    return Wish("colour", content.where_or_it(match["where"]), other=match["other"])


def _about(outline: Outline, clause: str) -> str:
    """Where a loosely worded wish applies."""
    if mentioned(outline, clause):
        return clause
    return IT if pattern("pronoun").search(clause) else ""


def _without_slips(outline: Outline, clause: str) -> str:
    known = _vocabulary() | outline.vocabulary
    return re.sub(r"[a-z]+", lambda word: nearest_word(word[0], known), clause.lower())


@cache
def _vocabulary() -> frozenset[str]:
    cues = re.findall(r"[a-z]{4,}", " ".join(cue["match"] for cue in table("cues")["cue"]))
    roles = [word + ending for name in role_names() for word in name for ending in ("", "s")]
    return frozenset([*cues, *roles, *idle_words(), *words_of(table("words")["often_mistyped"])])
