"""A request cut into clauses, and each clause with the files it speaks of picked out."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from bot.language.phrasing import is_question
from bot.tasks.task import Focus

# In a phrase one private-use character stands for each path, so that a rule can match a path
# without knowing how it was spelled, quoted or referred to.
_FIRST_FILE, _FIRST_FOLDER = 0x100000, 0x108000
FILE = "(?-i:[\U00100000-\U00107fff])"
FOLDER = "(?-i:[\U00108000-\U0010ffff])"
PATH = "(?-i:[\U00100000-\U0010ffff])"

LONGEST_PARSED = 1200
"""Whatever follows so many characters can only be the contents of a file."""

QUOTED = r"""```.*?```|`[^`]+`|"[^"]*"|“[^”]*”|(?<![\w‘])['‘].*?['’](?!\w)"""
_VERBS = (
    "add|append|archive|back|change|check|commit|compress|copy|correct|count|create|delete|display|"
    "download|duplicate|edit|erase|execute|extract|find|fix|get|give|let|list|look|make|move|open|"
    "explain|pack|print|push|put|read|remove|rename|replace|rerun|run|save|search|send|set|show|"
    "sort|stage|store|summari[sz]e|switch|tell|test|throw|turn|unzip|update|write|zip|what|which|"
    "how (?:many|much|big)"
)
_THEN = r"(?:then|after that|afterwards|next|finally|lastly|also|(?:when|once) (?:that's )?done)"
# A run of white space is tried once, from its start, and not again from each place inside it.
_JOINT = re.compile(
    rf"(?!(?<=\s)\s)(?:(?:(?:[,;.?!]\s++|[^\S\n]*+\n\s*+)(?:and\s+)?(?:{_THEN},?\s+)?"
    rf"|\s+(?:and|&|\+)\s+(?:{_THEN},?\s+)?|\s+then\s+)"
    rf"(?=(?:please\s+)?(?:{_VERBS}|cat|ls)\b)|,?\s+and then\s+|,\s+then\s+)",
    re.IGNORECASE,
)
# After these words come the contents of a file, where "and" is usually part of the contents.
_DICTATION = re.compile(
    r"\b(?:saying|says|containing|with (?:the )?message|with the (?:text|words?|contents?|line)"
    r"|(?:script|program)\b.*\b(?:that|to|which))\b|:\s",
    re.IGNORECASE,
)
_ABOUT_THE_RESULT = re.compile(
    r"(?:run|execute|send|show|read|open|display|make|move|copy|count|zip|list|tell|rename|delete)"
    r" .*\b(?:it|me|(?:the|that) (?:file|script)|\w+\.\w+)\b|push(?: it)?\W*$",
    re.IGNORECASE,
)
_SAVE_IT = re.compile(r"(?:save|put|store|write) (?:it|that|them) (?:as|to|in|into) ", re.I)
_COMPOSES = re.compile(r"(?:write|compose|generate|make|create) (?:me )?an? [^.]*$", re.I)
_CREATES = re.compile(r"(?:create|make|write|save|put an? (?:new|empty))\b", re.IGNORECASE)
_FIX_IT = re.compile(r"(?:please )?(?:fix|correct) (?:it|them|that)\b", re.IGNORECASE)
_OPENS_TO_EDIT = re.compile(r"(?:edit|update|modify) \S+$", re.IGNORECASE)
_GOES_TO = re.compile(r"(?:go|cd|navigate) (?:to|into) (.+?),? (?:and then|and|then) (.+)", re.I)
_TESTS_PASS = (
    r"(?:if|when|once|provided|as long as) (?:the |all (?:the )?)?"
    r"(?:tests?|they|it|that|everything)(?:['’](?:re|s)| are| is)? (?:all )?(?:pass\w*|green)"
)
_CONDITION = re.compile(rf"(?i),? (?:and |but )?(?:only )?{_TESTS_PASS},?(?: then)?")
_TWO_CHANGES = re.compile(
    r"(?i)(.*?\b(?:replace|change|set|swap) ).+? (to|with|for) [^,]+?(,? and |, )"
    rf"(?!(?:{_VERBS}|we|i|it|they|he|she)\b)(?:\S+ ){{1,4}}?\2 .+?((?: in .+)?)"
)
# Two clauses, of which the first does the second's work too.
_NOTHING_MORE = re.compile(
    r"(?:run|execute|check|count) .*\|(?:tell|show|give|send) me (?:the (?:output|results?|answer)"
    r"|what (?:it (?:prints|says|outputs)|happens|you (?:get|find)))\.?"
    r"|.* branch .*\|(?:switch to it|check it out)\.?",
    re.IGNORECASE,
)
_OPENING = re.compile(
    r"^(?:(?:hey|hi|ok(?:ay)?|now|first(?:ly)?(?! (?:\d|(?:\w+ )?lines?\b))|"
    r"please|pls|just|kindly|quickly|go ahead and|"
    r"(?:can|could|would|will) (?:you|u)|i(?:['’]d| would) like (?:you )?to|i (?:want|need) "
    r"(?:you )?to(?! know)|help me|let['’]s|try to|\d[.)])[,\s]+)+",
    re.IGNORECASE,
)
# Before a question, "and" says that it goes on from the last.
_BEFORE_AN_ORDER = re.compile(
    r"(?i)^(?:(?:also|and|then|oh|ok|great|cool|good|nice|perfect|thanks)[,.!]? )+"
    rf"(?=(?!what|which|how)(?:{_VERBS}|can you|please)\b)"
)
_CLOSING = re.compile(
    r"(?:,?(?<!\s)\s+(?:please|pls|for me|thanks|thank you))+[.!?]*$|\?+$", re.IGNORECASE
)

_NAME = r"[\w@+~.-]*[\w~]"
_SPELLED = re.compile(
    rf"(?<![\w/.*:@~-])(?:/?(?:{_NAME}/|\.\.?/)+(?:{_NAME})?|/{_NAME}"
    rf"|[\w.+-]*\.[A-Za-z][A-Za-z0-9]{{0,9}})(?![\w/*@]|\.\w)"
)
_FOLDER_WORD = r"(?:sub-?)?(?:folder|directory|dir)"
_NOT_A_NAME = re.compile(
    r"a|an|the|this|that|my|new|current|working|same|each|every|which|what|empty|whole|one|per|"
    r"biggest|largest|smallest|newest|oldest|in|into|to|for|and|is|with|of|as|here|there|has|have|"
    r"size|structure|tree|contents?|called|named|inside|under|by|from|am|are|do|does|take|takes|uses?|workspace",
    re.IGNORECASE,
)
_KIND = re.compile(r"\.\w+ (?:files?|extension)\b|(?<=to )\.\w{1,4}$|tar\.gz\b", re.IGNORECASE)
_PRONOUN = re.compile(
    rf"\b(?:(?P<folder>(?:that|the(?: new)?) {_FOLDER_WORD}(?! (?:called|named))"
    r"|(?<!\bis )(?<!\bare )there(?! (?:is|are)\b))"
    r"|(?P<file>(?:that|this|the(?: new)?) (?:file|script|copy)(?! (?:called|named|that|with)))"
    r"|(?P<many>them(?: all)?|(?:those|these)(?: files)?)|it|(?:that|this)$)(?![\w'’-])",
    re.IGNORECASE,
)


@dataclass
class Phrase:
    text: str
    _paths: dict[str, str] = field(default_factory=dict)
    _words: dict[str, str] = field(default_factory=dict)

    def stand_in(self, path: str, words: str) -> str:
        mark = chr((_FIRST_FOLDER if path.endswith("/") else _FIRST_FILE) + len(self._paths))
        self._paths[mark], self._words[mark] = path, self.as_typed(words)
        return mark

    def paths(self, text: str | None = None) -> list[str]:
        marks = re.findall(PATH, self.text if text is None else text)
        return list(dict.fromkeys(self._paths[mark] for mark in marks))

    def as_typed(self, text: str) -> str:
        return re.sub(PATH, lambda mark: self._words[mark[0]], text)

    def spelled_out(self) -> str:
        return re.sub(PATH, lambda mark: self._paths[mark[0]], self.text)


def unquoted(words: str) -> str:
    """The inside of `words`, if they are one quotation."""
    quote = re.match(QUOTED, words)
    return words[1:-1] if quote and quote[0] == words else words


def clauses(request: str) -> list[str]:
    """The steps of a request, in order, without its courtesies."""
    request = re.sub(PATH, "", request).strip()
    if len(request) > LONGEST_PARSED:
        return [_OPENING.sub("", request)]
    if goes := _GOES_TO.fullmatch(_OPENING.sub("", request)):
        first, *others = clauses(goes[2]) or [""]
        return [f"{first} in {goes[1]}", *others]
    masked = re.sub(QUOTED, lambda quote: "_" * len(quote[0]), request, flags=re.DOTALL)
    condition = _CONDITION.search(f" {masked}")
    if condition and re.search(r"(?i)\b(?:commit|push)\b", masked):  # A failure ends the task.
        before, after = request[: max(condition.start() - 1, 0)], request[condition.end() :]
        if not (after.strip(" .!") and re.search(r"(?i)\btests?\b", before)):
            before, after = "run the tests", f"{before} {after}"
            place = re.search(r" in [\w-]+", masked)
            before += place[0] if place else ""
        return [*clauses(before), *clauses(after)]
    found, start = [], 0
    for joint in _JOINT.finditer(masked):
        before, after = _OPENING.sub("", masked[start : joint.start()]), masked[joint.end() :]
        if _is_a_joint(before, joint[0], after):
            found.append(request[start : joint.start()])
            start = joint.end()
    found.append(request[start:])
    steps = [one for each in map(_without_courtesies, found) if each for one in _changes_in(each)]
    pairs = itertools.pairwise(["", *steps])
    return [clause for before, clause in pairs if not _NOTHING_MORE.fullmatch(f"{before}|{clause}")]


def _changes_in(clause: str) -> list[str]:
    """ "Replace a with b and c with d in x" is two."""
    both = _TWO_CHANGES.fullmatch(re.sub(QUOTED, lambda quote: "_" * len(quote[0]), clause[:300]))
    if not both or clause[300:]:
        return [clause]
    first, second = clause[: both.start(3)], clause[: both.end(1)] + clause[both.end(3) :]
    return [first + clause[both.start(4) :] * (" in " not in first), *_changes_in(second)]


def gives_an_order(clause: str) -> bool:
    order = rf"(?i)^(?:{_VERBS})\b|\b(?:replace|change|swap|set) .+ (?:with|to|for) "
    return is_question(clause) or bool(re.search(order, clause[:300]))


def _without_courtesies(clause: str) -> str:
    bare = _OPENING.sub("", _BEFORE_AN_ORDER.sub("", f"{clause} ")).strip()
    ends_in_dictation = _DICTATION.search(bare) and not re.match(r"(?i)can|could|would", clause)
    return bare if ends_in_dictation else _CLOSING.sub("", bare)


def _is_a_joint(before: str, joint: str, after: str) -> bool:
    if _OPENS_TO_EDIT.match(before) or (_COMPOSES.match(before) and _SAVE_IT.match(after)):
        return False
    if is_question(before) and re.match(
        r"(?i)explain(?: it| me)?(?: like| simply| in |\W*$)", after
    ):
        return False
    if _FIX_IT.match(after):  # What came first says what is wrong, unless it finds that out.
        return bool(re.match(r"(?i)run|test|rerun", before))
    if _DICTATION.search(before):
        return "\n" not in before + joint and bool(_ABOUT_THE_RESULT.match(after))
    return True


def phrase_of(clause: str, known: Sequence[str], focus: Focus, scope: str = "") -> Phrase:
    """`known` lists the workspace's paths, folders ending in a slash. A name is looked for in
    `scope`, the folder that the clause names, then at the top, then in the project in hand."""
    phrase = Phrase(clause[:LONGEST_PARSED])
    finder = _Finder(phrase, known, scope, scope or focus.project)
    finder.mark_spelled_paths()
    finder.mark_folders()
    finder.mark_nicknames()
    finder.mark_pronouns(focus)
    finder.absorb_labels()
    finder.join_folders()
    phrase.text += clause[LONGEST_PARSED:]
    return phrase


class _Finder:
    def __init__(self, phrase: Phrase, known: Sequence[str], scope: str, project: str) -> None:
        self._phrase, self._known, self._scope, self._project = phrase, known, scope, project
        self._exact = set(known)
        self._lowered: dict[str, list[str]] = {}
        for path in known:
            self._lowered.setdefault(path.rstrip("/").lower(), []).append(path)

    def _matches(self, pattern: str | re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Matches outside quotes, last first, so that marking one leaves the others in place."""
        text = self._phrase.text
        quotes = [quote.span() for quote in re.finditer(QUOTED, text, re.DOTALL)]
        compiled = re.compile(pattern, re.IGNORECASE) if isinstance(pattern, str) else pattern
        for match in reversed(list(compiled.finditer(text))):
            if not any(start < match.end() and match.start() < end for start, end in quotes):
                yield match

    def _mark(self, span: tuple[int, int], *paths: str) -> None:
        text = self._phrase.text
        words = itertools.chain([text[span[0] : span[1]]], itertools.repeat(""))
        marks = "".join(map(self._phrase.stand_in, paths, words))
        self._phrase.text = text[: span[0]] + marks + text[span[1] :]

    def _existing(self, name: str) -> str | None:
        """The path that `name` means, forgiving the capital letter that phones add."""
        name = name.removeprefix("./").rstrip("/")
        if f"/{self._scope.lower()}".endswith(f"/{name.lower()}/"):
            return self._scope
        for place in dict.fromkeys([self._scope + name, name, self._project + name]):
            same = [path for path in (place, f"{place}/") if path in self._exact]
            if len(same := same or self._lowered.get(place.lower(), [])) == 1:
                return same[0]
        return None

    def _only(self, paths: list[str]) -> str | None:
        near = [path for path in paths if path.startswith(self._project)]
        paths = near if near or self._scope else paths
        return paths[0] if len(paths) == 1 else None

    def _deeper(self, match: re.Match[str]) -> str | None:
        """The only file of this name in any folder, unless the name is for something new."""
        before = match.string[: match.start()]
        if _CREATES.match(before) or re.search(
            r"\b(?:as|called|named)|(?:rename|copy).*to $", before
        ):
            return None
        same = [path for path in self._known if path.endswith(f"/{match[0]}")]
        is_placed = re.match(r" (?:in|from|inside) (?:the )?\w", match.string[match.end() :])
        return None if is_placed and not self._scope else self._only(same)

    def mark_spelled_paths(self) -> None:
        for quote in reversed(list(re.finditer(QUOTED, self._phrase.text))):
            name = quote[0][1:-1]
            is_file_name = re.fullmatch(r"[\w ()/,.+-]+\.[A-Za-z]\w{0,4}", name)
            if path := self._existing(name) or (is_file_name and name):
                self._mark(quote.span(), path)
        spaced = [path for path in self._known if " " in path]
        names = [(path.rstrip("/"), path) for path in spaced]
        names += [
            (path.rpartition("/")[2], path) for path in spaced if path.startswith(self._project)
        ]
        for name, path in sorted(names, key=lambda pair: -len(pair[0])):
            if " " in name and name.lower() in self._phrase.text.lower():
                for match in self._matches(rf"(?<!\S){re.escape(name)}(?![\w/])"):
                    self._mark(match.span(), path)
        for match in self._matches(_SPELLED):
            path = self._existing(match[0]) or self._deeper(match)
            is_kind = _KIND.match(match.string, match.start())
            if path or not is_kind:
                self._mark(match.span(), path or match[0])

    def mark_folders(self) -> None:
        called = rf"\b{_FOLDER_WORD} (?:called|named|for(?: my| the)?) "
        for match in reversed(list(re.finditer(rf"{called}({QUOTED})", self._phrase.text, re.I))):
            self._mark(match.span(1), f"{match[1][1:-1]}/")
        for pattern in (
            rf"{called}([\w-]+|{FILE})",
            rf"(?<=\s)([\w-]+|{FILE}) {_FOLDER_WORD}\b(?! (?:called|named)| {PATH})",
            rf"(?<!{PATH} )\b{_FOLDER_WORD} ([\w-]+|{FILE})(?!\S*{PATH})",
        ):
            for match in self._matches(pattern):
                name = self._phrase.as_typed(match[1])
                if not _NOT_A_NAME.fullmatch(name) and not re.fullmatch(_VERBS, name, re.I):
                    self._mark(match.span(1), self._existing(name) or f"{name.rstrip('/')}/")
                elif self._existing(name) and match.start() > 0:
                    self._mark(match.span(1), f"{name}/")

    def mark_nicknames(self) -> None:
        """Existing things named loosely: "recipes", "the readme", "my notes file"."""
        names_a_file = re.search(FILE, self._phrase.text)
        for match in self._matches(r"(?<=\s)(?<!\bgit )[\w-]+(?=[\s,.!?]|$)"):
            word, before = match[0].lower(), match.string[: match.start()].lower()
            is_labelled = match.string[match.end() :].lower().startswith(" file")
            is_owned = before.endswith((" my ", " the ")) and not names_a_file
            path = self._existing(word)
            if path and path.count("/") > 1 and not re.search(r"(?:in|to|from) $", before):
                path = None  # In a project, "the tests" is seldom its folder of that name.
            if not path and (is_labelled or is_owned or word == "readme"):
                files = (path for path in self._known if not path.endswith("/"))
                same = [path for path in files if PurePosixPath(path).stem.lower() == word]
                path = self._only(same)
            if path and not before.endswith((" a ", " an ")):
                self._mark(match.span(), path)

    def mark_pronouns(self, focus: Focus) -> None:
        for match in self._matches(_PRONOUN):
            before, after = match.string[: match.start()], match.string[match.end() :]
            if re.match(rf"\s*{PATH}", after) and match[0].lower() != "it":
                continue
            if re.search(rf"{PATH}.*\b(?:in|into|inside|to) $", before) or match["folder"]:
                is_moving = match["folder"] or re.match(r"move|copy|put|create|make", before, re.I)
                paths = [focus.folder] if is_moving and not _DICTATION.search(before) else []
            elif re.search(PATH, before) or _COMPOSES.match(before):
                paths = []
            elif match["file"]:
                paths = [focus.file]
            else:
                paths = focus.latest if match["many"] else focus.latest[:1]
            if paths and all(paths):
                self._mark(match.span(), *paths)

    def absorb_labels(self) -> None:
        """Make "the file called X" and "my X folder" read simply as X."""
        label = rf"(?:(?:text )?file|{_FOLDER_WORD})"
        for match in self._matches(
            rf"(?:\b(?:the|my|our|an?(?: new| empty)*(?= {label} | {PATH})) )?"
            rf"(?:\b{label} (?:called |named )?)?"
            rf"({PATH})(?: (?:{label}|list|doc|document)\b)?"
        ):
            if match[0] != match[1]:
                self._mark(match.span(), *self._phrase.paths(match[1]))

    def join_folders(self) -> None:
        """Read "a.txt in docs" as docs/a.txt, unless the file is on its way there."""
        for match in self._matches(rf"({PATH}) (?:in|inside|from|under) ({FOLDER})"):
            [file], [folder] = map(self._phrase.paths, match.groups())
            typed = self._phrase.as_typed(match.string)
            is_new = _CREATES.match(typed) and not re.search(r"\b(?:copy|backup)\b", typed)
            if file.startswith(folder) and file in self._exact:
                self._mark(match.span(), file)
            elif folder + file in self._exact or (is_new and file not in self._exact):
                self._mark(match.span(), folder + file)
