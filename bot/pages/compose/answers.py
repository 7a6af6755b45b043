"""Read a model's answers: loosely for format, strictly for facts that nobody gave it."""

import re
from dataclasses import dataclass
from itertools import pairwise

from bot.core.translation import ENGLISH
from bot.language.phrasing import keywords
from bot.language.tongue import tongue
from bot.pages.compose.foreign import checks
from bot.pages.compose.foreign.wording import after
from bot.pages.compose.section import Item, capitalised
from bot.pages.facts import CONTACT, Kind, claims_in, facts_in
from bot.pages.prices import OFFER

_BULLET = re.compile(r"^\s*(?:\d{1,2}[.):]|[-*•]|#+|step \d+[:.]?|q\d?[:.])\s*", re.I)
_CHATTER = re.compile(
    r"(?i)^(?:sure|certainly|of course|okay)[,!.]|^here(?:'s|’s| is| are)\b.*:$"
    r"|^(?:i'?m sorry|sorry, |i can(?:no|')t|as an ai)|\blanguage model\b"
)
_NOT_WORDS = re.compile(r"(?i)[\[\]{}`]|</?[a-z!]|https?:|lorem ipsum")
_ABOUT_THE_TASK = re.compile(
    r"(?i)\b(?:this|the|my) (?:response|section|slogan|tagline)\b|\b(?:given|provided) "
    r"(?:facts|information)\b|\bsentences?\b"
)
# A model lends every business a history and credentials.
_BOAST = re.compile(
    r"(?i)\b(?:decades?|(?:\w+ )?years|generations|award\w*|family[- ](?:owned|run)|certified"
    r"|licensed|insured|guarantee\w*|renowned|(?<![\w-])free)\b"
)
_SENTENCE = re.compile(r"(?<!\b(?:St|Dr|Mr|Ms|Co))(?<!Mrs)(?<=[.!?])\s+")
_DIVIDER = re.compile(r"(?<!\s)\s+[-–—]\s*|-\s+(?!and |or )|[–—]\s*|:\s+")
_PRICE_TAG = re.compile(
    rf"(?<!\s)\s*+[-–:,(]{{1,5}}+\s*{OFFER}(?: per \w+)?\.?\)?(?=\s*(?:[-–:]|$))"
)
_DEFINITION = re.compile(r".{2,80}? (?:is|are) (.{24,}?)(?:,| that | which | where |\W{0,20}$)")
_WORD = re.compile(r"\w{3,}")
_SMALL_WORDS = {"and", "the", "for", "you", "our", "all", "one"}
_RUN_ON_NUMBER = re.compile(r"(?<![ ,;:–-])[ ,;:–-]* (?=[2-9]\. [A-Z])")
_NUMBER = re.compile(r"\b(?:19|20)\d\d\b|\b\d[\d,.]{0,20}(?=\+? ?(?:%|years|customers|clients))")


@dataclass(frozen=True)
class Known:
    """What the user said, against which the model's words are checked."""

    request: str
    any_number: bool = False
    prompts: str = ""
    """Words that the model is shown, and must not lend to the page."""
    is_small: bool = True
    """The model gets the repairs for one that has not shown that it follows instructions."""

    def babbles(self, words: str) -> bool:
        """A small model repeats itself within a few words."""
        stems = [word[:5] for word in _WORD.findall(words.lower()) if not _is_small(word)]
        return self.is_small and any(s in stems[n + 1 : n + 3] for n, s in enumerate(stems))

    def allows(self, text: str) -> bool:
        if _NOT_WORDS.search(text) or _CHATTER.search(text) or not re.search(r"[^\W\d_]{2}", text):
            return False
        facts = facts_in(text)
        # Even a price that was given ends up on the wrong thing.
        if _ABOUT_THE_TASK.search(text) or any(fact.kind is Kind.PRICE for fact in facts):
            return False
        if self.is_small and _pairs(text) & (_pairs(self.prompts) - _pairs(self.request)):
            return False
        if tongue() != ENGLISH:
            return not checks.is_unfit(text, self.request, any_number=self.any_number)
        claims = [fact.text for fact in facts if fact.kind in (*CONTACT, Kind.ADDRESS)]
        if not self.any_number:
            claims = [*claims_in(text), *_NUMBER.findall(text), *_BOAST.findall(text)]
        return all(claim.lower() in self.request.lower() for claim in claims)


def bullets(answer: str) -> list[str]:
    return [_BULLET.sub("", line) for line in _lines(answer) if _BULLET.match(line)]


def tagline(answer: str, cut_off: bool, known: Known, above: str) -> str:
    lines = _lines(answer)
    if not lines or (cut_off and len(lines) == 1):
        return ""
    line = _bare(_BULLET.sub("", lines[0]))
    # The name is already on the page, just above.
    name, slogan = _divided(line)
    is_name = name.lower() in f"tagline slogan {known.request.lower()}"
    if slogan and (is_name or len(slogan.split()) > 4):
        line = slogan
    if known.babbles(line):
        return ""
    says_more = len({*_WORD.findall(line.lower())} - {*_WORD.findall(above.lower())}) > 1
    # A longer one is a statement, which may be wrong, in the page's largest type.
    is_short = 3 <= len(line.split()) <= (10 if tongue() == ENGLISH else 13) and len(line) < 110
    return capitalised(line) if known.allows(line) and says_more and is_short else ""


def is_long_enough(answer: str) -> bool:
    *finished, _ = _SENTENCE.split(answer)
    return len(" ".join(finished).split()) >= 20


def prose(answer: str, cut_off: bool, known: Known) -> list[Item]:
    lines = [_bare(_BULLET.sub("", line)) for line in _lines(answer)]
    ended = len(lines) - cut_off
    lines[:ended] = [re.sub(r"(?<=\w)$", ".", line) for line in lines[:ended]]
    text = " ".join(line for line in lines if len(line.split()) > 3 or len(lines) == 1)
    if "<" in answer and _NOT_WORDS.search(answer):
        return []
    sentences = _SENTENCE.split(text)
    if cut_off and not text.endswith((".", "!", "?")):
        last = sentences.pop()
        sentences += [] if sentences else [f"{_to_last_comma(last)}."]
    kept = " ".join(dict.fromkeys(filter(known.allows, sentences)))
    return [Item(kept)] if kept and len(kept) < 700 else []


def definition(said: str) -> str:
    """The "A hilltop fort" of "Rocca is a hilltop fort, built by…": later clauses are guesswork."""
    found = _DEFINITION.match(_SENTENCE.split(said)[0])
    return capitalised(found[1]) if found else ""


def items(answer: str, cut_off: bool, layout: str, known: Known) -> list[Item]:
    if layout == "faq":
        return _questions(answer, cut_off, known)
    lines = _lines(_RUN_ON_NUMBER.sub("\n", answer))
    if "<" in answer and _NOT_WORDS.search(answer):
        return []
    if len(lines) == 1 and layout == "tags":
        lines = re.split(r"[,;] ", lines[0])
    entries = _entries(lines)
    if cut_off and entries:
        title, text = _divided(entries.pop())
        if text and layout in ("cards", "prices") and (text := _to_last_comma(text)):
            entries.append(f"{title} - {text}")
    found = [_item(entry, layout, known) for entry in entries]
    unique = list({item.title.lower(): item for item in found if item}.values())
    texts = [item.text.lower() for item in unique]
    # Words that are the same for several, or that only say the name again, describe nothing.
    echoes = sum(each.text.lower().startswith(each.title.lower().rstrip("s")) for each in unique)
    openings = [text.split()[:2] for text in texts if text]
    is_a_refrain = len(openings) > 2 and all(each == openings[0] for each in openings)
    is_repeated = any(text and texts.count(text) > 1 for text in texts)
    # After a name in another language, a small model gives its English in place of a description.
    is_glossary = tongue() != ENGLISH and (
        known.is_small or checks.is_english(answer, known.request)
    )
    if (
        is_repeated
        or is_glossary
        or (known.is_small and (is_a_refrain or 2 * echoes > len(unique)))
    ):
        return [Item(item.title) for item in unique]
    described = [item for item in unique if item.text]
    return described if layout == "cards" and len(described) > 1 else unique


def _lines(answer: str) -> list[str]:
    lines = (re.sub(r"\*\*|__", "", line).strip() for line in answer.splitlines())
    lines = (line for line in lines if line and not _CHATTER.search(line))
    if tongue() == ENGLISH:
        return list(lines)
    return [line for line in lines if not checks.is_chatter(line)]


def _entries(lines: list[str]) -> list[str]:
    """One entry for each bullet, with any lines under it; without bullets, one a line."""
    if not any(map(_BULLET.match, lines)):
        return [line for line in lines if not line.endswith(":")]
    numbered = any(line[:1].isdigit() for line in lines)
    entries: list[str] = []
    for line in lines:
        if _BULLET.match(line) and (line[0].isdigit() or not numbered):
            entries.append(_BULLET.sub("", line))
        elif entries and not _DIVIDER.search(entries[-1]):
            entries[-1] = f"{entries[-1].rstrip(':')} - {_BULLET.sub('', line)}".lstrip(" -")
    return entries


def _item(entry: str, layout: str, known: Known) -> Item | None:
    if layout == "quotes" and (quoted := re.match(r'["“]?([^"“”]{12,})["”]', entry)):
        entry = quoted[1]  # What follows says who spoke.
    title, text = _divided(_PRICE_TAG.sub("", entry))
    if layout == "checklist" and re.match(r"[\d½¼¾]", title):
        text = ""  # An amount needs no praise.
    elif layout == "steps" and len(title.split()) > 3:
        text = ""  # The step is said; the rest is padding.
    elif layout in ("steps", "checklist") and text:
        title, text = f"{title}: {text}", ""
    elif layout == "quotes" and text:
        # A short half is a heading or an invented name.
        halves = [half for half in (title, text) if len(half.split()) > 3] or [title, text]
        is_whole = halves[0].endswith((".", "!", "?"))  # What follows says who spoke.
        title, text = halves[0] if is_whole else " – ".join(halves), ""
    if layout == "timeline" and not known.allows(title):
        title, text = text, ""
    is_too_long = len(title) > (40 if layout == "tags" else 200)
    if is_too_long or not known.allows(title) or known.babbles(title):
        return None
    keeps_text = (
        layout not in ("tags", "gallery") and known.allows(text) and not known.babbles(text)
    )
    title = title if layout == "quotes" else title.rstrip(".")
    return Item(capitalised(title), capitalised(text.rstrip(".")) if keeps_text else "")


def _questions(answer: str, cut_off: bool, known: Known) -> list[Item]:
    found: list[Item] = []
    for line in _lines(answer):
        line = re.sub(r"(?i)^(?:question|answers?|a)\d?:\s*", "", _BULLET.sub("", line))
        question, mark, reply = _unlabelled(line).partition("?")
        if mark:
            reply = re.sub(r"(?i)^[\s\"”:–-]*(?:(?:answers?|a):)?", "", reply)
            found.append(Item(_bare(question) + "?", _unlabelled(reply)))
        elif found and not found[-1].text:
            found[-1].text = question
    for item in found:
        read = prose(item.text, cut_off and item is found[-1], known)
        item.text = capitalised(read[0].title) if read else ""
    return [item for item in found if item.text and known.allows(item.title)]


def _unlabelled(line: str) -> str:
    return after(r"\s*{question_label} ?\d? ?:\s*", line)


def _is_small(word: str) -> bool:
    """In another language, only its length tells."""
    return word in _SMALL_WORDS if tongue() == ENGLISH else len(word) < 5


def _pairs(text: str) -> set[tuple[str, str]]:
    """Keywords that follow one another."""
    pairs = {pair for line in text.lower().splitlines() for pair in pairwise(keywords(line))}
    return pairs if tongue() == ENGLISH else {p for p in pairs if not any(map(_is_small, p))}


def _divided(entry: str) -> tuple[str, str]:
    title, *text = _DIVIDER.split(entry, maxsplit=1)
    return _bare(title), _bare("".join(text))


def _bare(text: str) -> str:
    text = re.sub(r"^[«„] ?(.*?) ?[»“]\.?$", r"\1", text.strip(" *_"))
    is_quoted = re.match(r"[\"“]|[^\"“”]*[\"”]\.?$", text)
    return re.sub(r"[\"“”]", "", text).strip() if is_quoted else text


def _to_last_comma(words: str) -> str:
    """What can be kept of words that were cut off."""
    whole = re.match(r"(.{15,})(?:,| (?:and|with|that|for|while) )", words)
    return whole[1].rstrip(",") if whole else ""
