"""Reading changes of words out of a clause. Each reader gives a wish, or None."""

import re

from bot.pages.edit.job import IT, Wish
from bot.pages.edit.parse_style import style_wishes
from bot.pages.edit.text_search import occurrences
from bot.pages.lexicon import first_group, pattern, says, words_of
from bot.pages.outline import FACTS, Outline
from bot.pages.target import find, mentioned, role_names

# In the order that tells them apart: a price or a date also looks like a phone number.
_FACT_KINDS = ("email", "price", "date", "hours", "phone", "time", "address", "day", "year")
_MOST_HALVINGS = 6


def set_text(outline: Outline, clause: str) -> Wish | None:
    """As in "the title should say Hello", "call it Hello" and "tagline: Hello"."""
    match = pattern("say").match(clause)
    if not match or pattern("add").match(clause) or correction(outline, clause):
        return None
    where = where_or_it(match["where"] or pattern("verb").sub("", match["label"] or "title"))
    if where != IT and not find(outline, where):
        return None
    if match["label"] and not _is_given_text(outline, where, match["text"]):
        return None
    new = match["new"] or match["name"] or match["text"]
    return None if says("describes", new) else Wish("set_text", where, unquoted(new))


def statement(outline: Outline, clause: str) -> Wish | None:
    """As in "the title should be Hello". Lower-case words after "is" or "be" only describe."""
    match = pattern("statement").match(clause)
    if not match or not (found := find(outline, match["where"])) or found[0].is_page:
        return None
    new = unquoted(match["new"])
    is_fact = found[0].role not in ("title", "subtitle") and fact(outline, clause)
    is_a_name = not (new.islower() or new.isupper() or is_fact or _is_style(new))
    return Wish("set_text", match["where"], new) if is_a_name or new != match["new"] else None


def link(outline: Outline, clause: str) -> Wish | None:
    url = pattern("url").search(clause)
    if not url or not says("link", clause) or pattern("add").match(clause):
        return None
    where = pattern("links_to").sub(" ", clause[: url.start()])
    return Wish("link", where if mentioned(outline, where) else IT, url[0], loose=True)


def replacement(outline: Outline, clause: str) -> Wish | None:
    """As in "change A to B", where A is text on the page or names a part."""
    if not (match := pattern("replace").match(clause)):
        return None
    rest = first_group(match)
    quotes = [quote.span() for quote in pattern("quoted").finditer(rest)]
    halves = [
        (rest[: joint.start()], rest[joint.end() :])
        for joint in pattern("replace_joint").finditer(rest)
        if not any(start < joint.start() < end for start, end in quotes)
    ]
    # Either side may hold a "to" of its own, so the longest A that is on the page is taken.
    on_page = [half for half in halves if occurrences(outline.source, literal(half[0]))][-1:]
    for old, new in on_page or halves[:_MOST_HALVINGS]:
        is_a_style = _is_style(new) and not (new[0].isupper() and on_page)
        is_not_text = is_a_style or says("describes", new) or says("style_word", old)
        if is_not_text and unquoted(new) == new.strip():
            return None
        if wish := _replacing(outline, old, unquoted(new)):
            return wish
    if halves and says("quoted", halves[0][0]):  # the step will say that it isn't there
        return Wish("replace", value=unquoted(halves[0][1]), other=literal(halves[0][0]))
    return None


def correction(outline: Outline, clause: str) -> Wish | None:
    """As in "it's 45, not 40"."""
    match = pattern("correction").match(clause)
    if not match or not occurrences(outline.source, old := unquoted(match["old"])):
        return None
    new = unquoted(pattern("lead_up").sub("", match["new"]))
    kind = next((kind for kind in FACTS if pattern(kind).fullmatch(old)), None)
    if values := list(pattern(kind).finditer(new)) if kind else []:
        new = values[-1][0]
    elif new == match["new"] or re.match(r"\W*\d", old):
        new = " ".join(new.split()[-len(old.split()) :])  # as many words as it replaces
    where = match["new"].removesuffix(new)
    return None if _is_style(new) else Wish("replace", where, new, other=old)


def fact(outline: Outline, clause: str) -> Wish | None:
    """A new price, date, time, address, phone number or email address."""
    if re.search(r"(?i)\bprices\b", clause) and (match := pattern("all_prices").search(clause)):
        sign = 1 if match["way"].lower() in ("raise", "increase", "up") else -1
        amount = sign * float(match["by"])
        return Wish("reprice", amount=amount, detail="%" if match["percent"] else "")
    kind = next((kind for kind in _FACT_KINDS if says(kind, clause)), None)
    if kind is None or (kind == "year" and not re.search(r"(?i)year|copyright", clause)):
        return _bare_price(outline, clause)
    *_, found = pattern(kind).finditer(clause)
    start, end = found.start(), len(clause.rstrip(".")) if kind == "address" else found.end()
    value = clause[start:end].removeprefix("the ")
    return Wish("fact", clause[:start] + clause[end:], value, detail=kind)


def unquoted(text: str) -> str:
    """What is in quotes, if the text is a quotation; else the text as typed."""
    match = pattern("quoted").fullmatch(text.strip().rstrip(".,"))
    return first_group(match) if match else text.strip()


def literal(phrase: str) -> str:
    """The page's own words in a phrase such as: the word "fresh"."""
    return unquoted(pattern("before_literal").sub("", phrase.strip()))


def where_or_it(phrase: str) -> str:
    return IT if pattern("only_a_pronoun").fullmatch(phrase.strip()) else phrase


def _is_given_text(outline: Outline, where: str, text: str) -> bool:
    """After "tagline:" come its words, but after "footer:" as often a remark about it."""
    if where == IT or (target := find(outline, where)[0]).is_page or _is_style(text):
        return False
    if pattern("verb").match(text) or re.match(r"(?i)it\b|it['’]?s\b|too\b", text):
        return False
    is_words = target.role in ("title", "subtitle", "heading", "button", "text")
    return not text[0].islower() or (is_words and not style_wishes(text))


def _replacing(outline: Outline, old: str, new: str) -> Wish | None:
    source = outline.source
    where, _, former = f" {old}".rpartition(" from ")
    if where and occurrences(source, unquoted(former)):
        return Wish("replace", where.strip(), new, other=unquoted(former))
    wish = None if re.search(r"[\d@]", old) else fact(outline, f"{old} is {new}")
    if wish and len(wish.value) >= len(new) * 0.7:
        return wish
    is_role = old.islower() and tuple(words_of(old.removeprefix("the "))) in role_names()
    if not is_role and occurrences(source, literal(old)):
        return Wish("replace", value=new, other=literal(old))
    text, _, scope = old.rpartition(" in ")
    if text and occurrences(source, literal(text)) and find(outline, scope):
        return Wish("replace", scope, new, other=literal(text))
    if where_or_it(old) == IT or find(outline, old):
        return Wish("set_text", where_or_it(old), new)
    return None


def _bare_price(outline: Outline, clause: str) -> Wish | None:
    """A plain number is a price if it is for something that has one."""
    bare = r"(?i)(?:\b(?:is|are|be|to|now|costs?)|^make .+) (\d+(?:\.\d\d)?)(?: now| each)?\W*$"
    if not (number := re.search(bare, clause)):
        return None
    where = clause[: number.start(1)]
    is_priced = any(outline.within("price", target.nodes) for target in mentioned(outline, where))
    return Wish("fact", where, number[1], detail="price") if is_priced else None


def _is_style(text: str) -> bool:
    """Whether the text is nothing but a style, as "dark blue" is and "Blue Moon Cafe" is not."""
    wishes = style_wishes(text)
    return bool(wishes) and wishes[0].where in ("", IT, "text", "page", "font")
