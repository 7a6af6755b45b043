"""What a request for a page asks for: a composed page, a free-form one, or given text set out."""

import re

from bot.language.numbers import read_number
from bot.language.phrasing import without_opening
from bot.pages.compose.asking import asking_first
from bot.pages.compose.foreign.wording import unasked
from bot.pages.compose.language import gist, is_foreign
from bot.pages.compose.library import any_of
from bot.pages.compose.opening import without_asking

_FREE_FORM = re.compile(
    r"(?i)\bfree[- ]?form\b|\b(?:without|no|don'?t use) (?:a |any |the |your )?templates?\b"
    r"|\b(?:html|code|it|page|site) (?:yourself|from scratch)\b"
)
_BEHAVIOUR = re.compile(
    r"(?i)\bwhen (?:i|you|someone|the user|it'?s) (?:click|tap|press|type)"
    r"|\bi can (?:tap|play|drag)"
    r"|\b(?:button|page) (?:that|which) (?:changes|counts|plays|turns|generates|picks|calculates)"
    r"|\b(?:in|using) (?:vanilla )?(?:javascript|js|canvas|svg|css)\b"
)
_APPS = (
    "app game calculator converter timer stopwatch clock countdown counter tracker quiz generator "
    "picker roller simulator simulation animation animated visualiser visualizer visualisation "
    "visualization dashboard widget tool editor player puzzle flashcard clone metronome chart "
    "snake tetris pong breakout wordle sudoku minesweeper hangman tic_tac_toe to_do todo kanban "
    "login log_in 404 upload interactive spinner drum_machine speed_test email_template starfield"
)
_APP_THINGS = "piano calendar form poll survey table"
_CONTENT = "landing portfolio invitation invite cv resume menu article flyer poster night store"
_PAGE = r"(?:[\w-]+ ){0,3}?(?:page|webpage|site|website|html|article)\b"
_THAT = (
    r"(?:that|this|it|these|the above|the following"
    r"|(?:that|this|your|the last) (?:last )?(?!week|month|year|\w*day|evening|summer)\w+)"
)
_FROM_THAT = re.compile(
    rf"(?i)^(?:(?:turn|put|convert|use|format|show|change|save) )?{_THAT} "
    rf"(?:(?:in ?to|in|on|onto|as|for|to) )?an? {_PAGE}"
    rf"|^(?:an? )?{_PAGE} (?:out of|from|of|with|using|about|for) {_THAT}(?=\W*$|\s*[:\n])"
)
_HOW_MANY = (
    r"(?:\d+|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|twenty|several"
    r"|multiple|multi|many|more|lots of|a (?:few|dozen|couple of|bunch of|set of)|separate|linked)"
)
_MANY_PAGES = re.compile(
    rf"(?i)(?:\bat least )?\b(?P<count>{_HOW_MANY})[ -]?(?:(?:different|sep[ae]rate|unique|linked"
    r"|landing|web|html) ){0,5}(?:page (?:web ?)?site|(?:sub)?pages?|(?:web)?sites|files)\b"
)
_HOW_MANY_PAGES = re.compile(
    rf"(?i)(?:\b(?:of|with|in|about|maybe|just) )*{_MANY_PAGES.pattern.removeprefix('(?i)')}"
)
_BETWEEN_PAGES = r"\s*(?:[,;/|]|\n\s*(?:[-•*]|\d[.)])?|\s\d[.)])\s*"
_A_JOINT = rf"{_BETWEEN_PAGES}| and (?=[Cc]ontact)"
_A_PAGE_NAME = r"[^\W\d][\w'’&-]*(?: [^\W\d][\w'’&-]*| &){0,5}(?=\s*(?:[,;/|.!?)\n]|\d[.)]|$))"
_PAGE_LIST = re.compile(
    rf"(?i)\b(?:home|welcome)(?: ?page)?(?:(?:{_BETWEEN_PAGES})(?<!\n\n){_A_PAGE_NAME})+"
)
_BEFORE_A_LIST = re.compile(
    r"(?i)(?:[\s:(,–—*•-]|1[.)]|\b(?:an?|the|with|for|pages(?<!\w pages)|(?:with|the|and|these"
    r"|following) pages"
    r"|are|be|should|will|would|namely|called|as follows|like|so|ie)\b){1,16}$"
)
_NO_SECTIONS = r"(?i)\bindex\.html\b,? ?|\.html\b| (?:each )?on (?:its|their) own pages?"
_SPLIT = re.compile(
    r"(?i)\b(?:split|break|chop|spread|turn|convert|expand|grow|extend|become|version|instead"
    r"|(?:each|every) (?:section|of these)|(?:make|try) (?:it|this))\b"
)
_ADDS_PAGES = re.compile(r"(?i)^(?:add|put|move)\b|\b(?:another|more|second|its own)\b")
_NEW_SUBJECT = re.compile(r"(?i)\b(?:web)?site (?:for|about)\b|\bpages (?:about|for (?:my|our))\b")
_AROUND_NAMES = re.compile(
    rf"(?i)^.*\b(?:into|as)\b|^(?:add|put|move|give)\b|\b(?:and )?link to it\b|"
    rf"\b(?:{_HOW_MANY}|an?|the|on|to"
    r"|for|of|its|their|own|another|new|second|extra|too|(?:sub)?pages?|(?:web)?site)\b"
)


def is_free_form(request: str) -> bool:
    """An app, a game or anything else that sections of words cannot be."""
    request = gist(unasked(request)) if is_foreign() else request
    if _FREE_FORM.search(request) or _BEHAVIOUR.search(request):
        return True
    wanted = re.split(r"(?i)[,.:;\n]| (?:for|about|of|listing|called) ", asking_first(request)[0])[
        0
    ]
    if any_of(_CONTENT).search(wanted) or re.search(r"(?i)\b(?:web)?site$", wanted):
        return False
    is_a_thing = any_of(_APP_THINGS).search(wanted) and not re.search(r"(?i)page|site", wanted)
    return bool(any_of(_APPS).search(wanted) or is_a_thing)


def given_text(request: str) -> str | None:
    """For "turn this into a page: …", the text after it, which is empty for a bare "that"."""
    if is_foreign():
        head, *text = re.split(r"[:\n]", unasked(request), maxsplit=1)
        return "".join(text).strip() if _FROM_THAT.match(gist(head)) else None
    asked = without_asking(request)
    if not (match := _FROM_THAT.match(asked)):
        return None
    return re.sub(r"\A[^:\n]*[:\n]?", "", asked[match.end() :]).strip()


def is_about_the_draft(request: str) -> bool:
    """Whether a request for several pages would grow the open draft, not start another."""
    asked = without_asking(gist(without_opening(request)) if is_foreign() else request)
    return bool(is_a_split(request) or _ADDS_PAGES.search(asked)) and not _NEW_SUBJECT.search(asked)


def is_a_split(request: str) -> bool:
    return _SPLIT.search(gist(request)) is not None


def page_count(request: str) -> int:
    """0 if it gives no number."""
    if is_foreign():  # Its word for "a" is often its word for "one".
        counts = re.findall(r"\b(\d{1,3}) (?:\w+ )?pages\b", gist(request, digits=True))
        return int(counts[-1]) if counts else 0
    many = _MANY_PAGES.search(request)
    return int(read_number(many["count"][:12]) or 0) if many else 0


def pages_named(request: str) -> str:
    """The names in a request to grow the open draft, as a request for sections."""
    if is_foreign():
        return request.partition(":")[2] or ("" if is_a_split(request) else request)
    asked = without_asking(request)
    if is_a_split(request) and not re.search(r"(?i)\binto\b|:", asked):
        return ""
    names = _AROUND_NAMES.sub("", asked.rpartition(":")[2])
    return f"add sections: {' '.join(names.split())}" if re.search(r"\w", names) else ""


def as_one_page(request: str) -> str:
    """A request for several pages, reworded as one page with a section for each."""
    if is_foreign():  # Its reader takes the names of pages for those of sections.
        return request
    asked = re.sub(_NO_SECTIONS, "", without_asking(request))
    count = page_count(asked)
    asked = re.sub(
        rf"(?i)(?<=pages )home(?: \w+){{{max(count - 1, 2)}}}(?=\W*$)",
        lambda unparted: unparted[0].replace(" ", ", "),
        asked,
    )
    lists = (m for m in _PAGE_LIST.finditer(asked) if len(re.findall(_A_JOINT, m[0])) > 1)
    if listed := next(lists, None):
        return _with_sections(asked, listed, count)
    many = _MANY_PAGES.search(asked)
    each = re.search(
        r"(?i)\b(?:pages?|one|sites?),? (?:per|for (?:each|every)(?: of)?) (.+)", asked
    )
    topic = re.match(r"(?i) (?:about|on) (?!my|our)(.+)", asked[many.end() :]) if many else None
    if subject := each or topic:
        return f"a page listing {count} {subject[1]}" if count else f"a page listing {subject[1]}"
    if not many:
        return asked if re.search(r"(?i)page|site", asked) else f"a page with {asked}"
    before, after = asked[: many.start()], re.sub(r"^ ?[-–—] ", ": ", asked[many.end() :])
    if re.search(r"(?i)site|page", before):
        return f"{before}sections{after}"
    lead = before if len(before.split()) > 3 else "a "
    return f"{lead}page{' with sections' if after.lstrip().startswith((':', '(')) else ''}{after}"


def _with_sections(asked: str, listed: re.Match[str], count: int) -> str:
    """A list that begins with the home page is of pages, whatever leads up to it."""
    *names, last = (each for each in re.split(_BETWEEN_PAGES, listed[0]) if each.strip())
    names += [last] if len(names) + 1 == count else re.split(r" (?:and|&) ", last, maxsplit=1)
    names = [
        re.sub(r"(?i)^(?:(?:and|&|an?|one for|the) )+| pages?\b", "", n.strip()) for n in names
    ]
    names, more = names[: count or None], names[count:] if count else []
    before = _BEFORE_A_LIST.sub("", asked[: listed.start()])
    rest = f"{before}. {', '.join(more)}{asked[listed.end() :].lstrip(').')}"
    is_asked_apart = re.search(r"(?i)site\b", _MANY_PAGES.sub("", rest))
    rest = _HOW_MANY_PAGES.sub("", rest) if is_asked_apart else _MANY_PAGES.sub("website", rest)
    is_asked = re.search(r"(?i)site\b", rest)
    return f"{'' if is_asked else 'a website, '}{rest}\n\nsections: {', '.join(names)}."
