r"""A LaTeX formula as one would type it: \frac{a+b}{2} is (a+b)/2.

pylatexenc parses it and knows the symbols. The layout is set here, because the library's own
drops brackets, roots' degrees and commands that it does not know, which changes the sum.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

_FRACTIONS = ("frac", "dfrac", "tfrac", "cfrac")
_WORDS = ("text", "textbf", "textit", "textrm", "mbox")
_WRAPPERS = (*_WORDS, "boxed", "mathrm", "mathbf", "mathit", "boldsymbol", "operatorname")
_SHAPES = {"binom": "C({}, {})", "pmod": " (mod {})"}
_UNSEEN = re.compile(r"left|right|[bB]igg?[lr]?|(?:display|text)style|limits|nonumber|!")
_FUNCTIONS = re.compile(r"(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?|log|ln|exp|lim|max|min|gcd|det|mod")
_SIGNS = {
    **{"implies": "⇒", "iff": "⇔", "|": "‖", "bmod": " mod ", "\\": "\n", "mid": "|"},
    **{"quad": " ", "qquad": " ", "lvert": "|", "rvert": "|", "gt": ">", "lt": "<"},
}
_ROWS = re.compile(r"(?:aligned|align|equation|gather|gathered|split|cases)\*?")
_BRACKETS = {"pmatrix": "({})", "bmatrix": "[{}]", "matrix": "[{}]", "vmatrix": "det[{}]"}
_SMALL = {
    "^": dict(zip("0123456789+-=()niTx∘′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵀˣ°′", strict=True)),
    "_": dict(zip("0123456789+-=()aeijknx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑᵢⱼₖₙₓ", strict=True)),
}
_ONE_TERM = re.compile(r"[0-9][0-9.,]*|[^\W\d][⁰¹²³⁴-⁹₀-₉]*|d[a-z]|[A-Za-z]{3,}|√\w|\([^()]*\)")
# Around a fraction until its neighbours are known.
_OPEN, _CLOSE = "\ue000", "\ue001"


class _UnknownError(Exception):
    """A command whose meaning would be lost."""


@lru_cache(maxsize=512)  # A streamed answer is rendered again and again.
def readable(formula: str) -> str | None:
    """None if the formula is broken, or cannot be shown faithfully."""
    from pylatexenc.latexwalker import LatexWalker, LatexWalkerError

    source = re.sub(r"(?<!\\)%", r"\\%", formula)  # A model means per cent, never a comment.
    source = re.sub(r"\\(left|right)\.", r"\\\1", source)
    source = re.sub(r"([_^])\s*([^\s{\\]|\\[A-Za-z]+\b(?!\{))", r"\1{\2}", source)
    try:
        nodes = LatexWalker(" ".join(source.split()), _grammar(), tolerant_parsing=False)
        text = _row(nodes.get_latex_nodes()[0])
    except (LatexWalkerError, _UnknownError, RecursionError):
        return None
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(filter(None, lines)).replace("( ", "(").replace(" )", ")") or None


@cache
def _grammar() -> Any:
    from pylatexenc.latexwalker import get_default_latex_context_db
    from pylatexenc.macrospec import MacroSpec

    arguments = dict.fromkeys((*_FRACTIONS, "binom"), "{{") | {"\\": ""}
    arguments |= dict.fromkeys((*_WRAPPERS, "pmod", "overline"), "{")
    grammar = get_default_latex_context_db()
    macros = [MacroSpec(*each) for each in arguments.items()]
    grammar.add_context_category("layout", macros=macros, prepend=True)
    return grammar


@cache
def _symbols() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()


def _row(nodes: Sequence[Any], between_cells: str = "") -> str:
    text, before = "", None
    for node in nodes:
        if getattr(before, "chars", "")[-1:] in _SMALL:
            text = text[:-1].rstrip(" ") + _script(text[-1], _row([node]).strip())
        elif getattr(node, "specials_chars", "") == "&":
            text = text.rstrip(", ") + between_cells if between_cells else text
        else:
            shown = _node(node)
            is_factor = _name(node) not in _WORDS and re.match(r" ?[\w√]", shown)
            ends_root = _name(before) == "sqrt" and not text.endswith(")")
            text += f"·{shown.lstrip()}" if ends_root and is_factor else shown  # √2x would mislead.
        before = node
    return re.sub(f"{_OPEN}(.*?){_CLOSE}", _fraction_among, text, flags=re.DOTALL)


def _name(node: Any) -> str:
    return getattr(node, "macroname", "")


def _fraction_among(found: re.Match[str]) -> str:
    """Bracketed beside anything that binds as tightly: 1/2x and 3 ÷ 1/2 would mislead."""
    before, after = found.string[: found.start()].rstrip(), found.string[found.end() :].lstrip()
    if re.search(r"(?<![\w^_.])[0-9]+$", before) and re.fullmatch(r"[0-9]+/[0-9]+", found[1]):
        return f" {found[1]}"  # Two and a half.
    is_tight = re.search(r"[\w)/÷]$", before) or re.match(rf"[\w(^√!{_OPEN}]", after)
    return f"({found[1]})" if is_tight else found[1]


def _script(sign: str, text: str) -> str:
    if all(char in _SMALL[sign] for char in text):
        return "".join(_SMALL[sign][char] for char in text)
    return f"{sign}({text})"


def _term(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _node(node: Any) -> str:
    if _name(node):
        return _macro(node)
    if hasattr(node, "environmentname"):
        name = node.environmentname
        if name in _BRACKETS:
            rows = _row(node.nodelist, ", ").strip().split("\n")
            return _BRACKETS[name].format("; ".join(map(str.strip, rows)))
        if not _ROWS.fullmatch(name):
            raise _UnknownError
        return _row(node.nodelist, ", " if name == "cases" else "")
    if hasattr(node, "nodelist"):
        return _row(node.nodelist)
    return str(node.latex_verbatim()).replace("~", " ")


def _macro(node: Any) -> str:
    name, given = node.macroname, node.nodeargd.argnlist if node.nodeargd else []
    if name in _WORDS and not re.search(r"[\\$]", words := given[0].latex_verbatim()):
        return re.sub("[{}]", "", words).replace("~", " ")
    if name in _WRAPPERS:
        return _row(given)
    parts = [_row([each]).strip() if each else "" for each in given]
    if name in _FRACTIONS:
        return f"{_OPEN}{'/'.join(map(_term, parts))}{_CLOSE}"
    if name == "sqrt":
        return f"{_script('^', parts[0])}√{_term(parts[1])}"
    if name == "overline":
        return "".join(f"{char}\u0305" for char in parts[0])
    if name in _SHAPES:
        return _SHAPES[name].format(*parts)
    if _UNSEEN.fullmatch(name):
        return ""
    if _FUNCTIONS.fullmatch(name):
        return f" {name}{node.macro_post_space}"
    return _symbol(node)


def _symbol(node: Any) -> str:
    name = node.macroname
    known = _symbols().latex_context.get_macro_spec(name)
    if name not in _SIGNS and not (known and known.simplify_repl):
        raise _UnknownError
    sign = _SIGNS.get(name) or _symbols().macro_node_to_text(node)
    return str(sign + node.macro_post_space)
