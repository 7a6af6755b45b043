"""From a model's answer to a page: drop the chatter, join the pieces, see what is missing."""

import re

from bot.pages.freeform import faults

_FENCED = re.compile(r"^[ \t]*```[ \t]*(\w*)[^\n]*\n(.*?)(?:^[ \t]*```|\Z)", re.S | re.M)
_PAGE_START = re.compile(r"<!doctype html|<html[\s>]", re.I)
_FIRST_TAG = re.compile(
    r"^[ \t]*<(?:head|body|style|script|main|div|h1|canvas|form)\b", re.I | re.M
)
# Raw text comes first, so that a tag inside a script or a comment is not taken for markup.
_TOKEN = re.compile(
    r"<!--.*?(?P<comment_end>-->|\Z)"
    r"|<(?P<raw>script|style)\b(?P<attributes>[^>]*)>(?P<code>.*?)(?P<raw_end></(?P=raw)\s*>|\Z)"
    r"|</?(?P<name>[a-z][\w-]*)[^>]*(?P<tag_end>>|\Z)",
    re.I | re.S,
)
_LEFT_OUT = re.compile(
    r"(?://|/\*|<!--)\s*(?:\.\.\.|…|todo:|rest of|[^\n]{0,40}?"
    r"\b(?:(?:code|logic|content|javascript) (?:goes |will go )?here|unchanged|omitted)\b)",
    re.I,
)
_SCRIPT_FILE = re.compile(r"<script\b[^>]*\bsrc=[\"']?([^\"'\s>]+)[^>]*>\s*</script>", re.I)
_STYLE_FILE = re.compile(r"<link\b[^>]*\bstylesheet\b[^>]*>", re.I)
_SHORTEST_OVERLAP = 12
_PLAIN_STYLE = """<style>
body { max-width: 26rem; margin: 0 auto; padding: 1.5rem; background: #f6faff; color: #10233d;
  font: 1.1rem/1.5 -apple-system, Roboto, Arial, sans-serif; text-align: center; }
button, input, select, textarea { box-sizing: border-box; max-width: 100%; margin: 0.3rem;
  padding: 0.7rem 1.1rem; border: 1px solid #0d55b5; border-radius: 12px; font: inherit; }
button { background: #d6e7ff; font-weight: 700; }
canvas, img { max-width: 100%; }
label { display: block; margin-top: 0.75rem; }
ul { padding: 0; list-style: none; }
</style>"""

# What a page needs, by the pattern that shows it already has it.
_ADDITIONS = {
    r"<meta[^>]*charset": '<meta charset="utf-8">',
    r"<meta[^>]*viewport": '<meta name="viewport" content="width=device-width,initial-scale=1">',
    r"\bbody\s*\{[^}]*(?:background|display|margin)": _PLAIN_STYLE,
}


def page_in(answer: str) -> str:
    """The HTML in an answer, with any CSS and script blocks beside it moved inside."""
    blocks = [(language.lower(), code) for language, code in _FENCED.findall(answer)]
    beside = ("css", "js", "javascript")
    for text in [*(code for language, code in blocks if language not in beside), answer]:
        if start := _PAGE_START.search(text) or _FIRST_TAG.search(text):
            html = _without_afterword(text[start.start() :])
            break
    else:
        return ""
    if not _PAGE_START.match(html) and (last := re.search(r">\s*\n\s*\n[^<>{};]*\Z", html)):
        html = html[: last.start() + 1]
    css = "".join(code for language, code in blocks if language == "css")
    script = "".join(code for language, code in blocks if language in beside[1:])
    if css:
        html = _insert(_STYLE_FILE.sub("", html), "</head>", f"<style>\n{css}</style>\n")
    if script and not scripts(html):
        html = _insert(_SCRIPT_FILE.sub("", html), "</body>", f"<script>\n{script}</script>\n")
    return html


def script_in(answer: str) -> str:
    """The JavaScript in an answer, however it is wrapped."""
    if found := scripts(answer):
        return "\n".join(script["code"].strip() for script in found)
    blocks = _FENCED.findall(answer)
    return str(blocks[0][1] if blocks else answer).strip()


def scripts(html: str) -> list[re.Match[str]]:
    """Inline scripts; each one's text is the group `code`."""
    return [
        token
        for token in _TOKEN.finditer(html)
        if (token["raw"] or "").lower() == "script"
        and token["code"].strip()
        and "json" not in token["attributes"]
    ]


def with_script(html: str, code: str) -> str:
    """Replace the page's scripts with one that runs after the markup has loaded."""
    for script in reversed(scripts(html)):
        html = html[: script.start()] + html[script.end() :]
    code = code.replace("</script", r"<\/script")
    return _insert(_SCRIPT_FILE.sub("", html), "</body>", f"<script>\n{code}\n</script>\n")


def joined(html: str, more: str) -> str:
    """Append a continuation, which may repeat the last lines or start the page again."""
    if re.fullmatch(r"\s*[A-Z][^<>{};=]*[.!]\s*", more):
        return html
    if opening := re.match(r"[^<>{};`]*```\w+\n|\s*```\n", more):
        more = more[opening.end() :]
    sizes = range(min(len(html), len(more)), _SHORTEST_OVERLAP - 1, -1)
    overlap = next((size for size in sizes if html.endswith(more[:size])), 0)
    more = more[overlap:]
    if (start := _PAGE_START.search(more)) and start[0].lower() in html.lower():
        again = page_in(more)
        # A much shorter page is not this one, however whole it is.
        return again if len(again) > len(html) * (1 if is_cut_off(again) else 0.8) else html
    return html + _without_afterword(more)


def is_finished(answer: str) -> bool:
    """Whether whatever follows can only be chatter."""
    ended = "</html>" in answer[-40:].lower() and not ends_mid_tag(answer)
    return ended and not _SCRIPT_FILE.search(answer) and not _STYLE_FILE.search(answer)


def is_looping(answer: str) -> bool:
    return len(answer) > 600 and answer.count(answer[-150:]) >= 4


def ends_mid_tag(html: str) -> bool:
    """Whether the text ends inside a tag, a comment, a script or a style."""
    ends = ("comment_end", "raw_end", "tag_end")
    return any(token[end] == "" for token in _TOKEN.finditer(html) for end in ends)


def is_cut_off(html: str) -> bool:
    """Stricter than HTML itself: a model that opens a page or a block means to close it."""
    tags = [
        ("/" if token[0][1] == "/" else "") + token["name"].lower()
        for token in _TOKEN.finditer(html)
        if token["name"]
    ]
    if ends_mid_tag(html):
        return True
    if "/html" in tags or "/body" in tags:
        return False
    opened_a_page = {"html", "head", "body"} & set(tags) or _PAGE_START.match(html)
    return bool(opened_a_page) or tags.count("div") > tags.count("/div")


def fault_in(html: str) -> str:
    """What a model's page lacks, as far as its source shows. Empty when nothing."""
    if is_cut_off(html):
        return faults.CUT_OFF
    if outside := _SCRIPT_FILE.search(html):
        return faults.NEEDS_A_FILE.format(detail=outside[1][-60:])
    if _LEFT_OUT.search(html):
        return faults.LEFT_OUT
    body = re.sub(r"(?is)<title>.*?</title>", "", html)
    draws = scripts(html) or re.search(r"<(?:svg|img|input|button|div)\b", body, re.I)
    return "" if draws or _TOKEN.sub("", _PAGE_START.sub("", body)).strip("> \n") else faults.EMPTY


def for_phones(html: str) -> str:
    """Add what models forget: a document around it, the encoding, the viewport, any style."""
    if not _PAGE_START.search(html) and not is_cut_off(html):
        body = html if re.search(r"<body\b", html, re.I) else f"<body>\n{html}\n</body>"
        html = f'<!DOCTYPE html>\n<html lang="en">\n{body}\n</html>'
    missing = "".join(
        f"\n{tag}" for sign, tag in _ADDITIONS.items() if not re.search(sign, html, re.I)
    )
    html = _STYLE_FILE.sub("", html)
    for opening in (r"<head\b[^>]*>", r"<html\b[^>]*>", r"<!doctype[^>]*>"):
        if found := re.search(opening, html, re.I):
            return html[: found.end()] + missing + html[found.end() :]
    return html


def marked_as(html: str, language: str) -> str:
    """With this `lang`, whichever the model gave it."""

    def marked(tag: re.Match[str]) -> str:
        others = re.sub(r"(?i)\slang=[\"']?[\w-]*[\"']?", "", tag[1])
        return f'<html lang="{language}"{others}>'

    html, count = re.subn(r"(?i)<html\b([^<>]*)>", marked, html, count=1)
    opening = f'\\g<0>\n<html lang="{language}">'
    return html if count else re.sub(r"(?i)<!doctype[^<>]*>", opening, html, count=1)


def as_written(html: str) -> str:
    """Without what `for_phones` added, so that the model finds its own words in its cache."""
    for addition in _ADDITIONS.values():
        html = html.replace(f"\n{addition}", "", 1)
    return html


def _without_afterword(html: str) -> str:
    html = re.split(r"(?m)^[ \t]*```", html)[0]
    ends = list(re.finditer(r"</html\s*>", html, re.I))
    return html[: ends[-1].end()] if ends else html


def _insert(html: str, closing_tag: str, addition: str) -> str:
    for tag in (closing_tag, "</html>"):
        if found := list(re.finditer(tag, html, re.I)):
            return html[: found[-1].start()] + addition + html[found[-1].start() :]
    return html + addition
