"""What a message wants from a document or page."""

import re

from bot.language.phrasebook import Phrasebook
from bot.language.phrasing import bare, without_opening
from bot.media.evidence import with_cost_words
from bot.media.passages import terms

PHRASES = Phrasebook(__package__)
_SURELY_IT = r"(?:doc(?:ument)?|pdf|csv|attachment|article|spreadsheet|contract|agreement)"
_NOUN = rf"(?:{_SURELY_IT}|file|upload|paper|report|letter|manual|link|post|story|text|script|code)"
_SUMMARY = re.compile(
    r"(?i)\b(?:summari[sz]e|summary|sum (?:\w+ )?up|tl;?dr|gist|overview|recap"
    r"|(?:main|key) (?:points|ideas|takeaways))\b"
    rf"|^(?:what(?:['’]?s| is) (?:in |on )?|what does |explain |read |open |describe |look at )"
    rf"(?:it|this|that|(?:this|that|the) (?:{_NOUN}|page|site))?(?: about| say| do)?\W*$"
    r"|^(?:read|open|fetch|visit)?\W*$"
)
_FILLER = set(
    terms(
        "summarise summarize summary sum tldr tl dr gist overview recap main key points ideas "
        "takeaways quick short brief briefly explain read open describe look fetch visit write "
        "doc document pdf csv file attachment article paper page site website link text sent"
    )
)
_FORMAT = set(terms("sentence line bullet word paragraph simple terms two three five 1 2 3 4 5"))
_ASKING = re.compile(
    r"(?i)^(?:what|who|whom|whose|when|where|why|which|how|is|are|was|were|do|does|did|can|could"
    r"|am|may|must|should|will|has|have|any|summari[sz]e|summary|tl;?dr|explain|tell me|give me"
    r"|list|compare|according to|total|sum|average|count|translate|proofread|review|find|spot)s?\b"
    r"|\?\s*$"
)
_FOR_ANOTHER_SKILL = re.compile(
    r"(?i)\b(?:you|your|remind(?:ers?)?|to-?dos?|my (?:\w+ )?(?:notes?|lists?|day|tasks?|files?)"
    r"|drafts?|workspace|terminal|search|google|online|the web|look (?:\w+ )?up|what time is it"
    r"|the (?:time|date)(?=\W*$)|the (?:weather|news|latest))\b"
    r"|^(?:make|change|add|remove|delete|save|send|run|note|set|put|undo)\b|https?://"
)
_POINTS_BACK = re.compile(r"(?i)\b(?:it|its|this|they|them|he|she|his|her|their|author)\b")
_PAGES = re.compile(r"(?i)\bpages? ([0-9]{1,4})(?: ?(?:-|–|to|and) ?([0-9]{1,4}))?\b")
_NEEDS_A_TEXT = re.compile(
    r"(?i)\b(?:(?:page|line|section|clause|chapter|paragraph)s? \d"
    r"|(?:the|any) (?:bug|typo|mistake|red flag|column)s?\b"
    r"|(?:translate|proofread|review) (?:it|this))"
)
_ELSEWHERE = re.compile(
    r"(?i)^(?:remind me|(?:make|take|save|keep) (?:\w+ ){0,2}(?:a )?note|note\b|add .* list\b"
    r"|(?:make|create|build|design|turn) .*\b(?:page|website|site)\b)"
)
_SAVE = re.compile(
    r"(?i)^(?:save|store|keep|put|upload|copy|add)\b(?: (?:it|this|that|these|them|the)\b)?"
    rf"(?: {_NOUN}s?\b)?(?: (?:to|in|into) (?:my |the |your )?workspace\b)?"
    r"(?: (?:as|to|in|into|under) (?:the |my )?(?P<path>\"[^\"]+\"|`[^`]+`|[^\s\"`]+?)"
    r"(?P<folder> folder)?)?(?: (?:to|in) (?:my |the )?workspace)?(?:,? please)?[.!?]*$"
)


def topics(text: str) -> set[str]:
    return set(terms(text)) - _FILLER


def has_subject(comparison: str) -> bool:
    """ "Compare the two" looks for nothing in particular."""
    return bool(topics(subject_compared(comparison))) or with_cost_words(comparison) != comparison


def subject_compared(text: str) -> str:
    return PHRASES.without("idle", text)


def passes_on(caption: str) -> bool:
    """Whether it sends the file's words on to a note, a list, a reminder or a page."""
    order = PHRASES.whole("passing_on", bare(caption))
    return bool(order and PHRASES.whole("passage", order[1]))


def says_something(text: str) -> bool:
    """Whether it is more than a thank-you."""
    return not re.fullmatch(r"(?i)(?:\W|thanks?|you|ok(?:ay)?|cool|nice|great|got it|ta)*", text)


def wants_summary(text: str, name: str) -> bool:
    """Whether it asks about the whole text, not about one subject in it."""
    return bool(_SUMMARY.search(without_opening(text.strip()))) and topics(text) <= _FORMAT | set(
        terms(name)
    )


def sets_a_format(text: str) -> bool:
    return bool(topics(text) & _FORMAT)


def is_question(text: str) -> bool:
    """Whether it asks something that no other skill plainly owns."""
    asks = _ASKING.search(without_opening(text.strip())) or re.match(r"(?i)and (?:the|for) ", text)
    return bool(asks) and not _FOR_ANOTHER_SKILL.search(without_opening(text.strip()))


def names_it(text: str, name: str, *, loosely: bool = True) -> bool:
    """`loosely` also counts words such as "the code", which often mean something else."""
    stem = re.escape(name.rpartition(".")[0] or name)
    kind = rf"(?:the|this|that) (?:{_NOUN if loosely else _SURELY_IT}|{stem})(?! (?:of|for)\b)"
    return bool(re.search(rf"(?i)(?<!\w)(?:{re.escape(name)}|{kind})(?!\w)", text))


def points_back(text: str) -> bool:
    return bool(_POINTS_BACK.search(text))


def needs_a_text(text: str) -> bool:
    """Whether it makes no sense without a text at hand, as "find the bug" and "page 3" don't."""
    return bool(_NEEDS_A_TEXT.search(text))


def pages_named(text: str) -> tuple[range, str] | None:
    """The pages that it asks about, and the request with "it" in their place."""
    if not (found := _PAGES.search(text)):
        return None
    pages = range(int(found[1]), int(found[2] or found[1]) + 1)
    return pages, f"{text[: found.start()]}it{text[found.end() :]}"


def is_for_another_skill(caption: str) -> bool:
    return bool(_ELSEWHERE.search(without_opening(caption.strip()))) or passes_on(caption)


def save_path(text: str, name: str) -> str | None:
    """Where in the workspace the message wants a file saved; None if it asks something else."""
    asked = _SAVE.match(without_opening(text.strip()))
    if not asked or (
        re.fullmatch(r"(?i)notes?|drafts?", asked["path"] or "") and not asked["folder"]
    ):
        return None
    path = (asked["path"] or name).strip('"`')
    is_folder = asked["path"] and (asked["folder"] or "." not in path.rpartition("/")[2])
    return f"{path.rstrip('/')}/{name}" if is_folder else path
