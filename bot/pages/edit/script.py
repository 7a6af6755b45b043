"""Changing what a page does. The host finds the one statement; the model rewrites only that."""

import json
import re
from textwrap import dedent

from bot.core.reply import listed
from bot.core.translation import N_, _
from bot.pages.edit import asking, behaviours, javascript
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import IT, Change, Job
from bot.pages.edit.styler import Styler
from bot.pages.edit.text_search import Span
from bot.pages.freeform.source import fault_in, script_in
from bot.pages.lexicon import idle_words, name_stems, pattern, says, table
from bot.pages.source import Node, Source, Splice, without_data
from bot.pages.target import mentioned

TRY_IT = N_(
    "⚠️ Not confirmed: it runs without errors, but I can't tell whether it does what you meant. "
    "Try it, and Undo if it doesn't."
)
_REWRITER = "You edit JavaScript. Reply with the complete changed code only."
_ADDS_CODE = "You add to a web page. Reply with short JavaScript only."
_ADDS_CONTROLS = "You add to a web page. Reply with only the new HTML elements and one <script>."
_ON_ENTER = """<script>
addEventListener("keydown", event => {
  if (event.key === "Enter" && event.target.matches("input")) document.getElementById({id}).click();
});
</script>"""
_HOLDS_A_FUNCTION = re.compile(r"\bfunction\b|=>")
_HOLDS_A_NUMBER = re.compile(r"\A(?:const|let|var) [^\n(]*= *\d")
_STEPPED = re.compile(r"(?<![\w.])(\w+)\s*(?:\+\+|--|[-+]=)")
_IN_ANY_CODE = re.compile("when|if|item|button|tap|click|press|after|before|function|element")


def speed(job: Job) -> Change:
    """Scale the page's timers, or else its speed setting, or else its animations."""
    source, factor = job.page.source, 1.5**job.wish.amount
    delays = javascript.delays(source)
    numbers, by = (delays, 1 / factor) if delays else (javascript.speeds(source), factor)
    splices = [Splice(start, end, _scaled(source.html[start:end], by)) for start, end in numbers]
    if not (splices := splices or _animations(job, 1 / factor)):
        raise EditError(_("I couldn't find a timer or a speed setting in the page."))
    steps = dict.fromkeys(f"{source.html[one.start : one.end]} → {one.text}" for one in splices)
    summary = _("made it faster") if factor > 1 else _("made it slower")
    remark = _("In the code: {items}.", items=", ".join(steps)[:120])
    return Change(
        splices, summary, remark=remark, shows=lambda _page: True
    )  # no picture shows speed


async def script(job: Job) -> Change:
    source = job.page.source
    adds = job.wish.kind == "add" or pattern("add").match(job.wish.gist) is not None
    is_a_setting = re.search(r"(?i)\b(?:start|begin|initial|default)\w*\b.*\d", job.wish.said)
    wanted = _HOLDS_A_NUMBER if is_a_setting else _HOLDS_A_FUNCTION
    spans = [
        span for span in javascript.statements(source) if wanted.search(source.html[slice(*span)])
    ]
    scores = {span: _relevance(job, source.html[slice(*span)]) for span in spans}
    job.on_progress(_("Writing the code…"))
    if says("takes_enter", job.wish.said) and (keyed := _enter_key(job)):
        return keyed
    if adds or not any(scores.values()):
        return await _new_script(job, with_controls=adds)
    return await _rewritten(job, max(scores, key=scores.__getitem__))


def _enter_key(job: Job) -> Change | None:
    """Enter in a field taps the next button. No model is needed for that."""
    source = job.page.source
    fields = [node for node in source.select("input:not(form *)") if node.written]
    buttons = [b for b in job.outline.role("button") if fields and b.start > fields[-1].start]
    if not buttons or not buttons[0].written:
        return None
    name = buttons[0].get("id") or _free_id(source, buttons[0])
    code = _ON_ENTER.replace("{id}", json.dumps(name).replace("<", r"\x3c"))
    splices = [] if buttons[0].get("id") else [source.set_attribute(buttons[0], "id", name)]
    return _to_rehearse(job, [*splices, source.append(source.body, code)], _("the page's scripts"))


async def _rewritten(job: Job, span: Span) -> Change:
    source = job.page.source
    indent = source.lead_in(span[0]).lstrip("\r\n")
    old = dedent(indent + source.html[slice(*span)].replace("\r\n", "\n"))
    if len(old) > javascript.LONGEST_STATEMENT or without_data(old) != old:
        raise EditError(_("The code for that is too long for the model to rewrite in one piece."))
    lines = asking.prompt(_REWRITER, f"```js\n{old}\n```\nChange this code: {_order(job)}")
    reply = await asking.code(job, lines, job.writer.estimate(old) * 3 // 2 + 90)
    new, name = _code_in(reply, source), javascript.declared_name(old)
    if name not in new:
        raise EditError(_("The model's code left out the function it was to change."))
    if "".join(new.split()) == "".join(old.split()):
        raise EditError(_("The model gave the same code back."))
    behaviours.require_old_work(job.wish.said, old, new)
    new = new.replace("\n", source.newline + indent)
    what = _("the code of {name}", name=name) if name else _("the code")
    return _to_rehearse(job, [Splice(*span, new)], what)


async def _new_script(job: Job, *, with_controls: bool) -> Change:
    source = job.page.source
    ids = {node: node.get("id") or _free_id(source, node) for node in _elements_to_show(job)}
    role = _ADDS_CONTROLS if with_controls else _ADDS_CODE
    lines = asking.prompt(role, f"{_context(job, ids)}Request: {_order(job)}")
    reply = await asking.code(job, lines, 320)
    code = _code_in(reply, source)
    used = [node for node in ids if not node.get("id") and ids[node] in code]
    splices = [source.set_attribute(node, "id", ids[node]) for node in used]
    if with_controls and (markup := _new_controls(job, reply, ids)):
        buttons = [node for node in job.outline.role("button") if node.written]
        beside = source.insert_after(buttons[-1], markup) if buttons else None
        splices.append(beside or source.append(source.body, markup))
    splices.append(source.append(source.body, f"<script>\n{code}\n</script>"))
    return _to_rehearse(job, splices, _("the page's scripts"))


def _order(job: Job) -> str:
    hints = (expectation.hint for expectation in behaviours.expected_of(job.wish.said))
    return " ".join([f"{job.wish.said.rstrip('.')}.", *filter(None, hints)])


def _to_rehearse(job: Job, splices: list[Splice], what: str) -> Change:
    """Only a change whose effect a rehearsal can confirm is called made."""
    behaviours.require_given_values(job.wish.said, " ".join(one.text for one in splices))
    expected = behaviours.expected_of(job.wish.said)
    seen = listed([expectation.seen for expectation in expected])
    summary = _("changed {part}", part=what) if seen else _("tried a change to {part}", part=what)
    remark = _("When I tried it, {seen}.", seen=seen) if seen else _(TRY_IT)
    return Change(splices, summary, remark=remark, rehearse=True, expects=expected)


def _elements_to_show(job: Job) -> list[Node]:
    """The part that the request is about, and those that the page's own script can reach."""
    source = job.page.source
    about = (
        [job.last] if job.wish.where == IT and job.last else mentioned(job.outline, job.wish.said)
    )
    named = [target.nodes[0] for target in about[:1] if not target.is_page]
    reachable = source.select("body [id]")[:6] if source.scripts else []
    nodes = [*named, *reachable] or job.outline.role("button")[:1]
    return [node for node in dict.fromkeys(nodes) if node.written]


def _context(job: Job, ids: dict[Node, str]) -> str:
    source, lines = job.page.source, ["The page has:"] if ids else []
    for node, name in ids.items():
        text = job.outline.name(node) if source.text(node) else ""
        lines.append(f'<{node.tag} id="{name}">{text}</{node.tag}>')
    if statements := javascript.statements(source)[:8]:
        lines.append("Its script has:")
        lines += [source.html[start:end].partition("\n")[0][:70] for start, end in statements]
    return "".join(f"{line}\n" for line in lines)


def _new_controls(job: Job, reply: str, ids: dict[Node, str]) -> str:
    """The model tends to repeat the elements that it was shown; those are left out."""
    written = Source(reply)
    found = written.select(":is(button, input, p, span, div)[id], button[onclick]")
    taken = {*ids.values(), *(node.get("id") for node in job.page.source.select("[id]"))}
    return "\n".join(written.outer(n) for n in found if n.get("id") not in taken and not n.children)


def _code_in(reply: str, source: Source) -> str:
    code = dedent(script_in(reply)).replace("</script", r"<\/script")
    if not code or fault_in(f"<script>{code}</script>"):
        raise EditError(_("The model left part of the code out."))
    return code


def _free_id(source: Source, node: Node) -> str:
    stem = "-".join([*(w for w in name_stems(source.text(node))[:1] if w.isascii()), node.tag])
    return f"{stem}-{node.index}" if source.select(f"[id='{stem}']") else stem


def _relevance(job: Job, code: str) -> float:
    """Words shared with the request. Those in the first line, or on its button, count most."""
    source, said = job.page.source, job.wish.said
    telling = (w for w in name_stems(said) if w == "add" or w not in idle_words())
    wanted = _roots(" ".join(word for word in telling if not _IN_ANY_CODE.fullmatch(word)))
    for related in map(_roots, table("words")["in_code"]):
        wanted |= related if wanted & related else set()
    first_line, name = code.partition("\n")[0][:120], javascript.declared_name(code)
    buttons = [node for node in source.select("[onclick]") if name and name in node.get("onclick")]
    buttons += [node for node in source.select("button[id]") if node.get("id") in first_line]
    head = " ".join([first_line, *map(source.text, buttons)])
    weighted = ((3, head), (1, code), (1, " ".join(_STEPPED.findall(code))))
    handles_taps = (buttons or "click" in head) and re.search(r"(?i)tap|click|press", said)
    return (
        sum(weight * len(wanted & _roots(text)) for weight, text in weighted)
        + bool(handles_taps) / 2
    )


def _roots(text: str) -> set[str]:
    return {re.sub(r"(?<=\w{3})(?:ing|ed|er|e)$", "", word) for word in name_stems(text)}


def _animations(job: Job, factor: float) -> list[Splice]:
    styler = Styler(job.page)
    for rule, declaration in job.page.sheet.declarations():
        if declaration.name.startswith("animation"):
            value = re.sub(
                r"\d*\.?\d+(?=m?s\b)", lambda m: _scaled(m[0], factor), declaration.value
            )
            styler.rewrite(rule, declaration, value)
    return styler.splices()


def _scaled(number: str, factor: float) -> str:
    value = float(number) * factor
    return str(round(value)) if value >= 10 else f"{round(value, 2):g}"
