"""Finds the LaTeX in a model's Markdown. A dollar sign is money unless it plainly is not."""

import re

from bot.language.latex import readable

_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_FOUND = re.compile(
    rf"""(?<!`)(?P<ticks>`+)(?!`)(?:(?!\n\n).){{1,2000}}?(?<!`)(?P=ticks)(?!`)
    | https?://\S+ | \\[\\$]
    | \\\((?P<round>(?:(?!\\\().){{1,2000}}?)\\\)
    | \\\[(?P<square>(?:(?!(?<!\\)\\\[).){{1,2000}}?)\\\]
    | (?<!\$)\$\$(?P<double>(?:[^$\\]|\\.){{1,2000}})\$\$(?!\$)
    | (?<![\w$])\$(?P<tight>(?!\s)(?:[^$\\\n`]|\\.){{1,500}}(?<!\s))\$(?![\w$])
    | (?<![\w$])(?<![0-9][ ])\$[ ](?P<padded>(?:[^$\\\n`]|\\.){{1,500}})[ ]\$(?![ ]?[0-9]|[\w$])
    | (?P<bare>\\begin\{{(?P<name>[a-z]+\*?)\}}(?:(?!\\begin\{{(?P=name)).){{1,2000}}?
        \\end\{{(?P=name)\}}
      | \\(?:boxed|d?frac|sqrt)(?:{_BRACED}){{1,2}})""",
    re.VERBOSE | re.DOTALL,
)
_COMMAND = re.compile(r"\\[A-Za-z]")
_MATHS = re.compile(r"[\\^_=+<>]|\w\(|\w ?[-*/] ?\w|^\s*(?:[A-Za-z]|[0-9.]+)\s*$")
_PROSE = re.compile(r"[A-Za-z]{3},? [A-Za-z]{3}|^[0-9][0-9.,]*[kKmM]?,? \(?[A-Za-z]{2}")
_MARKUP = re.compile(r"[\\*_`\[\]~|]|^[-+>#=]|(?<=^\d)[.)](?= )", re.MULTILINE)


def spelled_out(markdown: str) -> str:
    """Markdown that has no code blocks, with each formula as text. One that cannot be is kept."""
    return _FOUND.sub(_replacement, markdown)


def _replacement(found: re.Match[str]) -> str:
    kind = found.lastgroup
    if not kind or kind == "ticks" or not _is_formula(kind, found[kind]):
        return found[0]
    formula = found[kind]
    if re.search(r"\n[ >]*> ?$", formula):  # In a quotation, where ">" begins each line.
        formula = re.sub(r"\n[ >]+", " ", formula)
    return _MARKUP.sub(r"\\\g<0>", readable(formula) or found[0])


def _is_formula(kind: str, inside: str) -> bool:
    if kind == "round" or _COMMAND.search(inside):
        return True
    if _PROSE.search(inside) or (kind == "square" and inside.isdigit()):  # \[1\] cites a source.
        return False
    return bool(_MATHS.search(inside)) or (kind == "tight" and inside[-1] not in "-–/,(")
