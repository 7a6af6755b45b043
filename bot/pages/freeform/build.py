"""Write a page free-form, then continue and repair it a bounded number of times."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bot.core.errors import ModelError
from bot.core.reply import excerpt
from bot.core.translation import ENGLISH, _, name_of, ngettext
from bot.media.apart import run_apart
from bot.model.prompt import Prompt, assistant, system, user
from bot.model.writer import Completion, Writer
from bot.pages.browser import Browser, BrowserError, PageHangs
from bot.pages.freeform import faults, source

log = logging.getLogger(__name__)

MOST_CONTINUATIONS = 2
MOST_REPAIRS = 2
_MOST_TOKENS = 2400
_LEAST_TOKENS = 400
_EXAMPLE = """<!DOCTYPE html>
<html>
<head><title>Rectangle area</title></head>
<body>
<h1>Rectangle area</h1>
<label>Width <input id="width" type="number"></label>
<label>Height <input id="height" type="number"></label>
<button onclick="calculate()">Calculate</button>
<p id="result"></p>
<script>
function calculate() {
  const width = Number(document.getElementById("width").value);
  const height = Number(document.getElementById("height").value);
  document.getElementById("result").textContent = "Area: " + width * height;
}
</script>
</body>
</html>"""
# A small model copies the example's shape: short, wired up, and with no styling to get lost in.
_OPENING = (
    system(
        "You write working web pages for phones as one complete HTML file, with no libraries and "
        "no other files. Add CSS only where the page needs it. Answer with the code only."
    ),
    user("make a rectangle area calculator"),
    assistant(_EXAMPLE),
)
# Most faults in a small app show only when a button is pressed.
_PRESS_BUTTONS = """() => {
  addEventListener("submit", event => event.preventDefault());
  const buttons = document.querySelectorAll("button, input[type=button], [onclick]");
  for (const button of [...buttons].slice(0, 30)) button.click?.();
}"""


@dataclass(frozen=True)
class Built:
    html: str
    fault: str
    """Why the page is incomplete; empty when every check passed."""
    overflow: int = 0
    """Pixels by which it is wider than a phone."""


@dataclass(frozen=True)
class Builder:
    writer: Writer
    browser: Browser
    request: str
    report: Callable[[str], object]
    """Told what is happening, in a line for the user."""
    language: str = ENGLISH

    async def write(self) -> Built:
        answer = await self._ask(self._prompt, _("Writing the page…"))
        if not (html := source.page_in(answer.text)):
            raise ModelError(_("The model answered without a page, so I made no draft."))
        return await self.repair(self._dressed(html))

    async def repair(self, html: str) -> Built:
        """The best page that the retries reach. It is never worse than `html`."""
        best = Built(html, await _fault_in(html))
        try:
            for _round in range(self.writer.profile.steps(MOST_CONTINUATIONS)):
                if best.fault == faults.CUT_OFF:
                    html = await self._continued(best.html)
                    best = Built(html, await _fault_in(html))
            best = await self._checked(best.html)
            for attempt in range(self.writer.profile.steps(MOST_REPAIRS)):
                if best.fault in ("", faults.CUT_OFF):
                    break
                mended = await self._mended(best, temperature=0.7 if attempt else 0.3)
                best = mended if mended and not mended.fault else best
        except ModelError as error:
            log.warning("A repair ended early: %s", error)
            return Built(best.html, f"{best.fault} {error}")
        return best

    @property
    def _prompt(self) -> Prompt:
        if self.language == ENGLISH:
            return [*_OPENING, user(self.request)]
        words = f"The title, labels, buttons and messages must be in {name_of(self.language)}."
        return [*_OPENING, user(f"{self.request}\n{words}")]

    def _dressed(self, html: str) -> str:
        html = source.for_phones(html)
        return html if self.language == ENGLISH else source.marked_as(html, self.language)

    async def _continued(self, html: str) -> str:
        tail = source.as_written(html)
        while tail and self.writer.room([*self._prompt, assistant(tail)]) < _LEAST_TOKENS * 2:
            tail = tail[len(tail) // 4 + 1 :]
        more = await self._ask([*self._prompt, assistant(tail)], _("It was cut off. Continuing…"))
        return source.joined(html, more.text)

    async def _mended(self, page: Built, temperature: float) -> Built | None:
        ask = (
            f"That page has a fault: {page.fault}\n"
            "Write the whole corrected JavaScript for it, and nothing else."
        )
        prompt = [*self._prompt, assistant(source.as_written(page.html)), user(ask)]
        answer = await self._ask(prompt, _("Repairing the script…"), temperature)
        if (whole := source.page_in(answer.text)).lower().startswith(("<!doctype", "<html")):
            html = self._dressed(whole)
        else:
            job = partial(source.with_script, page.html, source.script_in(answer.text))
            html = await run_apart(job, what="that page", warm=True)
        # An error also goes away when the code that raised it is simply left out.
        shrank = _script_length(html) < _script_length(page.html) / 2
        is_prose = not whole and "(" not in answer.text
        if answer.cut_off or shrank or is_prose:
            return None
        return await self._checked(html)

    async def _checked(self, html: str) -> Built:
        if (fault := await _fault_in(html)) or not self.browser.available:
            return Built(html, fault)
        self.report(_("Trying it in a browser…"))
        try:
            async with self.browser.visit(html) as tab:
                loaded = await tab.inspect()
                errors = list(loaded.script_errors)
                await tab.page.evaluate(_PRESS_BUTTONS)
                await tab.settle()
                # Blind presses feed nonsense to a calculator; only broken code counts.
                broken = ("ReferenceError", "TypeError")
                errors += [error for error in tab.script_errors if error.startswith(broken)]
        except PageHangs:
            return Built(html, faults.HANGS)
        except BrowserError as error:
            log.warning("A page's scripts were not checked: %s", error)
            return Built(html, "")
        fault = faults.FAILS.format(detail=excerpt(errors[0], 120)) if errors else ""
        return Built(html, fault, loaded.overflow)

    async def _ask(self, prompt: Prompt, doing: str, temperature: float = 0.3) -> Completion:
        def follow(answer: str) -> bool:
            if answer.endswith("\n"):
                lines = ngettext("{n} line so far", "{n} lines so far", len(answer.splitlines()))
                self.report(f"{doing} {lines}")
            return source.is_finished(answer) or source.is_looping(answer)

        self.report(doing)
        most = self.writer.profile.scaled(_MOST_TOKENS)
        room = max(min(self.writer.room(prompt) - 64, most), _LEAST_TOKENS)
        # Code repeats itself by nature, so the usual penalty only breeds misspelt names.
        return await self.writer.write(
            prompt, max_tokens=room, temperature=temperature, on_text=follow, repeat_penalty=1.0
        )


async def _fault_in(html: str) -> str:
    """Repair takes uploaded pages too, and they can hold its patterns for hours."""
    return await run_apart(partial(source.fault_in, html), what="that page", warm=True)


def _script_length(html: str) -> int:
    return sum(len(script["code"].strip()) for script in source.scripts(html))
