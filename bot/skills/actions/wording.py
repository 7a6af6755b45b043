"""The words that go into a file: new content, and edits made one part at a time."""

import difflib
import re
from collections.abc import Callable
from functools import partial

from bot.core.errors import PocketdeskError
from bot.media.apart import run_apart
from bot.model.prompt import Line, assistant, system, user
from bot.model.writer import Writer
from bot.skills.actions.phrase import QUOTED, unquoted
from bot.skills.actions.rules import data
from bot.tools.textfile import lines_of, parts_of
from bot.tools.writing import EditFile

PART_CHARACTERS = 900
MOST_PARTS = 60
NEW_TOKENS = 700

_EDITING = [
    system(
        "You edit text files. Reply with the whole edited text and nothing else. Change only what "
        "is asked."
    ),
    user("Text:\nWe meet on Fridya.\nBring a pen.\n\nEdit: correct the spelling"),
    assistant("We meet on Friday.\nBring a pen."),
    user("Text:\n# Trip\n- tent\n- stove\n\nEdit: add a map after the tent"),
    assistant("# Trip\n- tent\n- map\n- stove"),
]
_COMPOSING = system("You write the content of one file. Reply with that content and nothing else.")
_A_PROGRAM = [user("write add.py that prints the sum of 2 and 3"), assistant("print(2 + 3)")]
_A_TEXT = [user("create days.txt with the days of the weekend"), assistant("Saturday\nSunday")]
_SPELLING = re.compile(r"typos?\b|spell|proof-?read", re.IGNORECASE)
_SETTING = re.compile(
    r"""^[^\S\n]*(?:export )?["']?(?P<key>[\w.-]+)["']?\s*[=:]\s*"""
    r"""["']?(?P<value>[^"',#;\n]*[^"',#;\s])""",
    re.MULTILINE,
)
_NEW_VALUE = re.compile(rf"(?:\bto be|\bto|\bbe|=) ({QUOTED}|\S+?)\.?$", re.IGNORECASE)
_SWITCHES = (("true", "false"), ("on", "off"), ("yes", "no"), ("1", "0"))
_CHANGE = re.compile(
    r"(?:change|switch|correct|fix) (?:the word |all |every )?(.+?) (?:to|into) (.+?)\.?", re.I
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_REMOVE = re.compile(
    r"(?:remove|delete|drop|take|cross|erase) (?:the )?(?:lines? )?"
    r"(?:about |with |containing |saying |that says )?(.+?)(?: lines?)?\.?",
    re.IGNORECASE,
)


async def compose(model: Writer, path: str, request: str) -> str:
    # Shown a program, a small model answers with one, even for a list of names.
    is_program = path.rpartition(".")[2] in data("rules")["runners"]
    prompt = [_COMPOSING, *(_A_PROGRAM if is_program else _A_TEXT), user(request)]
    written = await model.write(
        prompt, max_tokens=min(model.profile.scaled(NEW_TOKENS), model.window // 3)
    )
    if written.cut_off or not written.text.strip():
        raise PocketdeskError("The model didn't finish that file, so I wrote nothing.")
    return _unfenced(written.text)


async def revise(
    model: Writer, path: str, text: str, request: str, on_part: Callable[[int, int], None]
) -> EditFile:
    """The edit that `request` asks of `text`, made by rule where a rule is sure of it."""
    wish = re.sub(rf"(?:\b(?:in|of|from|out of|off) )?{re.escape(path)},?", "", request)
    wish = " ".join(re.sub(r"^\s*(?:edit|update|modify)\s+(?:and|to|:)?", "", wish).split())
    after = await run_apart(partial(_by_rule, text, wish), what=path, warm=True)
    if after is None:
        after = await _rewritten(model, text, wish, request.replace(path, "the text"), on_part)
    if after == text:
        what = "found no spelling mistake in" if _SPELLING.search(wish) else "made no change to"
        raise PocketdeskError(
            f"The model {what} {path}. You can tell me exactly: replace “old” with “new” in {path}"
        )
    return await run_apart(partial(as_edit, path, text, after), what=path, warm=True)


def _by_rule(text: str, wish: str) -> str | None:
    return _set(text, wish) or _change(text, wish) or _remove(text, wish)


def _set(text: str, wish: str) -> str | None:
    """Give a new value to the one `key = value` line whose key the wish names."""
    new = _NEW_VALUE.search(wish)
    said = re.sub(r"[\W_]", " ", wish[: new.start()] if new else wish).lower()

    def is_named(key: str) -> bool:
        words = re.findall(r"[a-z\d]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key).lower())
        return bool(words) and set(words) <= set(said.split())

    settings = [line for line in _SETTING.finditer(text) if is_named(line["key"])]
    if len(settings) != 1:
        return None
    [line] = settings
    value, old = unquoted(new[1]) if new else None, line["value"]
    switch = re.search(r"\b(?:(on|enable)|off|disable)\b", value or said)
    pair = next((pair for pair in _SWITCHES if old.lower() in pair), None)
    if switch and pair:
        value = pair[0 if switch[1] else 1]
        value = value.title() if old.istitle() else value
    if value is None or value == old:
        return None
    return text[: line.start("value")] + value + text[line.end("value") :]


def _change(text: str, wish: str) -> str | None:
    if not (match := _CHANGE.fullmatch(wish)):
        return None
    old, new = map(unquoted, match.groups())
    after, count = re.subn(rf"(?<!\w){re.escape(old)}(?!\w)", lambda _: new, text)
    return after if count and not old.startswith("the ") else None


def _remove(text: str, wish: str) -> str | None:
    if not (match := _REMOVE.fullmatch(wish)):
        return None
    lines, what = lines_of(text), unquoted(match[1]).lower()
    says_line = re.search(r"\blines?\b", wish, re.IGNORECASE)
    places = {word: n for n, word in enumerate(_ORDINALS.split(), 1)} | {"last": len(lines)}
    number = places.get(what, int(what) if what.isdecimal() else 0)
    if says_line and 0 < number <= len(lines):
        return "".join(lines[: number - 1] + lines[number:])
    if what in ("blank", "empty"):
        return "".join(line for line in lines if line.strip())
    if what.startswith("duplicate"):
        kept = list(dict.fromkeys(line.removesuffix("\n") + "\n" for line in lines))
    elif says_line:
        kept = [line for line in lines if what not in line.lower()]
    else:
        kept = [line for line in lines if re.split("[,=:]", line.strip("-* \n"))[0].lower() != what]
    return "".join(kept) if len(kept) < len(lines) else None


async def _rewritten(
    model: Writer, text: str, wish: str, request: str, on_part: Callable[[int, int], None]
) -> str:
    size = min(model.profile.scaled(PART_CHARACTERS), model.window // 4)
    parts = parts_of(text, size)
    is_spelling = bool(_SPELLING.search(wish))
    chosen = list(range(len(parts))) if is_spelling else [_likeliest(parts, wish)]
    if len(chosen) > MOST_PARTS:
        raise PocketdeskError(
            f"That file is too long to proofread: I take up to {MOST_PARTS * size:,} "
            "characters. I can still replace words in it that you name."
        )
    for count, index in enumerate(chosen, 1):
        on_part(count, len(chosen))
        part, core = parts[index], parts[index].strip()
        edit = "correct the spelling" if is_spelling else request
        prompt: list[Line] = [*_EDITING, user(f"Text:\n{core}\n\nEdit: {edit}")]
        written = await model.write(prompt, max_tokens=model.estimate(core) + 150, temperature=0)
        new = written.text.strip() if "```" in core else _unfenced(written.text).strip()
        if is_spelling:
            parts[index] = _respelled(part, new)
        elif written.cut_off:
            raise PocketdeskError("The model didn't finish the edit, so I changed nothing.")
        else:
            parts[index] = part.replace(core, new, 1)
    return "".join(parts)


def _likeliest(parts: list[str], wish: str) -> int:
    """The part that has the wish's rarest words."""
    if re.search(r"\b(?:end|bottom|last line)\b", wish):
        return len(parts) - 1
    words = [set(re.findall(r"\w{3,}", part.lower())) for part in parts]
    wanted = set(re.findall(r"\w{3,}", wish.lower()))
    rarity = {word: 1 / max(sum(word in each for each in words), 1) ** 2 for word in wanted}
    return max(range(len(parts)), key=lambda at: sum(rarity[word] for word in wanted & words[at]))


def _respelled(part: str, rewritten: str) -> str:
    """Take from the model's version only the words that it spelled a little differently."""
    pieces = re.split(r"([^\W\d_]+(?:['’][^\W\d_]+)?)", part)
    old, new = pieces[1::2], re.findall(r"[^\W\d_]+(?:['’][^\W\d_]+)?", rewritten)
    for kind, i, i_end, j, j_end in difflib.SequenceMatcher(None, old, new, False).get_opcodes():
        for index in range(i, i_end) if kind == "replace" else ():
            word = old[index]
            near = difflib.get_close_matches(word, new[j:j_end], n=1, cutoff=0.65)
            is_reworded = near and "'" in near[0] and near[0].replace("'", "") != word
            if near and near[0].lower() != word.lower() and not is_reworded:
                pieces[2 * index + 1] = near[0]
    return "".join(pieces)


def _unfenced(text: str) -> str:
    fenced = re.search(r"^```\w*\n(.*?)\n```", text, re.DOTALL | re.MULTILINE)
    return fenced[1] if fenced else text.strip("\n")


def as_edit(path: str, before: str, after: str) -> EditFile:
    """One replacement: the changed lines, with enough around them to occur only once."""
    if not before:
        return EditFile(path=path, append=after)
    old, new = lines_of(before), lines_of(after)
    most = min(len(old), len(new))
    head = next((i for i in range(most) if old[i] != new[i]), most)
    tail = next((i for i in range(most - head) if old[~i] != new[~i]), most - head)
    margin = 1
    while True:
        start, end = max(head - margin, 0), max(tail - margin, 0)
        passage = "".join(old[start : len(old) - end])
        if before.find(passage) == before.rfind(passage):
            return EditFile(path=path, replace=[(passage, "".join(new[start : len(new) - end]))])
        margin *= 2
