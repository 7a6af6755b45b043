"""The words that go into a file: new content, and edits made one part at a time."""

import ast
import difflib
import json
import re
import time
import warnings
from functools import partial

from bot.core.errors import PocketdeskError
from bot.language.phrasing import unquoted
from bot.media.apart import run_apart
from bot.model.prompt import assistant, system, user
from bot.tasks import looking, source
from bot.tasks.host import Host
from bot.tasks.rules import data, says
from bot.tasks.task import MOST_SECONDS, Piece, Say, Step, Task
from bot.tools.textfile import lines_of, parts_of
from bot.tools.writing import EditFile, WriteFile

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
_REWRITES = re.compile(
    r"(?i)\b(?:(?:translate|rewrite|reword|redo) (?:the text|it\b|all\b)|translate)"
)
_THROUGHOUT = re.compile(r"(?i)\b(?:convert|all|every\w*|each|whole|throughout|more \w+$)\b")
_CUTS = re.compile(r"(?i)short|remove|delete|drop|take out|cut|trim|condense|summar|merge|simplif")
_SWITCHES = (("true", "false"), ("on", "off"), ("yes", "no"), ("1", "0"))
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_REMOVE = re.compile(
    r"(?:remove|delete|drop|take|cross|erase) (?:the )?(?:lines? )?"
    r"(?:about |with |containing |saying |that says )?(.+?)(?: lines?)?\.?",
    re.IGNORECASE,
)


async def compose(host: Host, task: Task, path: str) -> list[Step]:
    host.status(f"Writing {path}…")
    # Shown a program, a small model answers with one, even for a list of names.
    is_program, model = path.rpartition(".")[2] in data("rules")["runners"], host.model
    prompt = [_COMPOSING, *(_A_PROGRAM if is_program else _A_TEXT), user(task.clause)]
    written = await model.write(
        prompt, max_tokens=min(model.profile.scaled(NEW_TOKENS), model.window // 3)
    )
    if written.cut_off or not written.text.strip():
        raise PocketdeskError("The model didn't finish that file, so I wrote nothing.")
    return [WriteFile(path=path, content=fenced(written.text) or written.text.strip("\n"))]


async def revise(host: Host, task: Task, path: str) -> list[Step]:
    """The edit that the clause asks of the text just read, by rule where a rule is sure of it."""
    text, name = await host.output_of(task.output_id), re.escape(path.rpartition("/")[2])
    wish = re.sub(rf"(?i) (?:in|of|from|out of|off) \S*{name},?", "", task.clause[:1000])
    wish = " ".join(re.sub(rf"(?i)(?<!\S)\S*{name}", "the text", wish).split())
    after, note = await run_apart(partial(_by_rule, text, wish), what=path, warm=True), ""
    if after is None:
        after, note = await _rewritten(host, path, text, wish)
        after = text if after.split() == text.split() and not says("of_spacing", wish) else after
    if after == text:
        what = "found no spelling mistake in" if _SPELLING.search(wish) else "made no change to"
        raise PocketdeskError(
            f"The model {what} {path}. You can tell me exactly: replace “old” with “new” in {path}"
        )
    if not fault_in(path, text) and (fault := fault_in(path, after)):
        raise PocketdeskError(f"The model's edit would break {path}, so I left it out. {fault}")
    asked = says("new_words", wish) if not _CUTS.search(wish) else None
    if asked and (words := unquoted(asked[1])).lower() not in after.lower():
        raise PocketdeskError(f"The model's edit lacks “{words}”, so I left {path} as it is.")
    task.warning = note or task.warning
    edit = await run_apart(partial(as_edit, path, text, after), what=path, warm=True)
    return [edit, Say(text=note, ok=not note.startswith("This is partial"))] if note else [edit]


def fault_in(path: str, text: str) -> str:
    """Why this text is not of its file's format, where that can be told without running it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            if path.endswith(".py"):
                ast.parse(text)
            elif path.endswith(".json"):
                json.loads(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return f"It has a syntax error: {error}."
    return ""


def with_value(found: looking.Setting, old: str, new: str) -> str | None:
    """The file's text with the setting's new value, if that is of the old one's sort."""
    line, was = found.line, found.line["value"]
    if pair := next((pair for pair in _SWITCHES if was.lower() in pair), None):
        side = next((each.index(new.lower()) for each in _SWITCHES if new.lower() in each), None)
        new = new if side is None else pair[side].title() if was.istitle() else pair[side]
    is_number = bool(re.fullmatch(r"-?[\d._]+", was))
    if is_number and not re.fullmatch(r"-?[\d._]+", new):
        if not (amount := re.fullmatch(r"[£$€]?(\d+(?:\.\d+)?)( ?%| percent| [a-z]+s)?", new)):
            return None
        is_share = amount[2] in ("%", " %", " percent") and was.startswith("0.")
        new = f"{float(amount[1]) / 100:g}" if is_share else amount[1]
    name = re.sub(rf"(?:^| ){re.escape(was)}$", "", old) if is_number else old
    is_meant = looking.terms(name) <= looking.terms(line["key"])
    if new == was or not (is_meant and (found.is_sure or is_number)):
        return None
    return line.string[: line.start("value")] + new + line.string[line.end("value") :]


def reckoned(found: looking.Setting, words: str, new: str) -> str:
    """The value that "by 5", "double it" or "2 seconds" comes to for this setting."""
    if not re.fullmatch(r"\d+(?:\.\d+)?", was := found.line["value"]):
        return new
    step, seconds = says("by_so_much", words), data("rules")["seconds"]
    if not (figure := re.match(r"\d+(?:\.\d+)?", step["by"] or "0" if step else new)):
        return new
    amount = figure[0]
    unit = re.search(rf"{re.escape(amount)} ?(ms|[a-z]+?)(?:e?s|e)?\b", words)
    own = next((seconds[each] for each in looking.terms(found.line["key"]) if each in seconds), 0)
    scale = seconds.get(unit[1], own) / own if unit and own else 1
    if not step:
        return new if scale == 1 else f"{float(amount) * scale:.10g}"
    change = float(amount) * (float(was) / 100 if step["share"] else scale)
    change *= -1 if says("lessens", words) else 1
    value = float(was) * (2 if step["double"] else 0.5 if step["half"] else 1) + change
    return f"{value:.10g}"


def _by_rule(text: str, wish: str) -> str | None:
    switch = re.search(r"(?i)\b(?:(enable|(?:turn|switch) on)|disable|(?:turn|switch) off)\b", wish)
    found = looking.setting({"": text}, wish) if switch else None
    if switch and found and any(found.line["value"].lower() in pair for pair in _SWITCHES):
        return with_value(found, "", "on" if switch[1] else "off")
    return _remove(text, wish)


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


async def _rewritten(host: Host, path: str, text: str, wish: str) -> tuple[str, str]:
    """The new text, and what to say if the model did not work on all of it."""
    model, deadline = host.model, time.monotonic() + MOST_SECONDS
    size = min(model.profile.scaled(PART_CHARACTERS), model.window // 4)
    old, is_spelling = parts_of(text, size), bool(_SPELLING.search(wish))
    is_rewrite = bool(_REWRITES.search(wish))
    is_whole = is_spelling or is_rewrite or bool(_THROUGHOUT.search(wish))
    chosen = range(min(len(old), MOST_PARTS)) if is_whole else [_likeliest(old, wish)]
    parts, done = list(old), []
    for count, index in enumerate(chosen, 1):
        if time.monotonic() > deadline:
            break
        host.status(
            f"Editing {path}" + f", part {count} of {len(chosen)}" * (len(chosen) > 1) + "…"
        )
        core, edit = old[index].strip(), "correct the spelling" if is_spelling else wish
        prompt = [*_EDITING, user(f"Text:\n{core}\n\nEdit: {edit}")]
        most = model.estimate(core) * (1 + is_whole) + 150
        written = await model.write(prompt, max_tokens=most, temperature=0)
        new = ((fenced(written.text) if "```" not in core else None) or written.text).strip()
        is_cut = written.cut_off or (_lines(new) < 0.7 * _lines(core) and not _CUTS.search(wish))
        if is_cut and not written.cut_off and path.rpartition(".")[2] in data("rules")["runners"]:
            lines = {"": lines_of(f"{core}\n")}  # Of code, a model often sends only what changes.
            new = source.spliced(lines, [Piece(path="", start=0, end=len(lines[""]))], new).get(
                "", ""
            )
            new, is_cut = new.strip(), not new
        if is_spelling or not is_cut:
            new = _respelled(core, new) if is_spelling else new
            parts[index] = old[index].replace(core, new, 1)
            done.append(index)
    if not done:
        raise PocketdeskError("The model didn't finish the edit, so I changed nothing.")
    after, total = "".join(parts), _lines(text)
    count = _lines("".join(old[index] for index in done))
    if is_rewrite:
        kept = set(after.split("\n"))
        count = sum(line not in kept for line in text.split("\n") if line.strip())
    share = f"{count:,} of the {total:,} lines of {path}, and the rest is as it was."
    note = f"This is partial: the model did {share}" if is_whole else f"The model saw {share}"
    return after, note if count < total else ""


def _lines(text: str) -> int:
    return sum(bool(line.strip()) for line in text.split("\n"))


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


def fenced(text: str) -> str | None:
    found = re.search(r"(?ms)^ *```[^\n`]*\n(.*?)\n *```", text)
    return found[1] if found else None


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
