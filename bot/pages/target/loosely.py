"""Parts that share only some words with a phrase, in their text or in their markup."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from bot.pages import labels
from bot.pages.lexicon import is_a_noun, name_stems, table, words_of
from bot.pages.looks import is_a_look
from bot.pages.outline import Outline
from bot.pages.source import Node, outermost
from bot.pages.target.by_relation import SCOPE_WORDS, Finder
from bot.pages.target.parts import Target, lies_in, together
from bot.pages.target.vocabulary import is_plural, role_names, telling_of

_A_SLIP, _SHORTEST_ROOT, _A_NAME, _MOST = 0.85, 5, 4, 6
_VAGUE = ("other", "another", "same", "old", "new", "own")
_PICTURED = ("image", "logo", "clients", "icon", "button", "label", "link")


@dataclass(frozen=True)
class Likeness:
    targets: list[Target]
    is_plain: bool
    """No word of the phrase speaks against it, as "lemon" does against "Carrot cake"."""


def resembling(outline: Outline, phrase: str) -> Likeness | None:
    finder, words = Finder(outline), words_of(phrase)
    at = next((at for at, w in enumerate(words) if w in SCOPE_WORDS and telling_of(words[:at])), 99)
    noun, scopes = words[:at], finder.find(words[at + 1 :]) if words[at:] else []
    telling = telling_of(noun)
    has_a_kind = any(map(is_a_noun, telling))  # Without one, "lemon" is no colour.
    wanted = [w for w in telling if not (is_a_noun(w) or (has_a_kind and is_a_look(w)))]
    wanted = [word for word in wanted if word not in (*_VAGUE, *table("words")["ordinals"])]
    if not wanted or (words[at:] and not scopes):
        return None
    role = role_names().get((telling[-1],), "")
    nodes = [*outline.all_blocks, *outline.role("image")]
    nodes = [n for n in nodes if outline.page.shows(n) and not outline.is_in(n, "popup")]
    nodes = [node for node in nodes if lies_in(node, scopes[0] if scopes else None)]
    shared = {node: _shared(wanted, _words_in(outline, node)) for node in nodes}
    most = max(map(len, shared.values()), default=0)
    best = [node for node in nodes if most and len(shared[node]) == most]
    if not best:
        may_be_shown = role == "image" or (scopes and not has_a_kind)
        return _by_what_it_shows(outline, nodes, is_plural(noun)) if may_be_shown else None
    best = [node for node in best if not outline.is_in(node, "nav")] or best
    pictures = [node for node in best if node.tag == "img"]
    names = [node for node in best if len(outline.stems_of(node)) <= _A_NAME]
    best = (pictures if role in _PICTURED else []) or names or best
    found = [*dict.fromkeys(filter(None, (_meant(finder, node, role) for node in best)))]
    if not 0 < len(found) <= _MOST:
        return None
    others = set(wanted) - shared[best[0]]
    is_plain = not others or _is_only_described(outline, best[0], noun, wanted[-1] in others)
    if found[1:] and is_plural(noun):
        found = [together(found, labels.several(f"the {len(found)} {noun[-1]}", len(found)))]
    return Likeness(found, is_plain)


def _by_what_it_shows(outline: Outline, nodes: list[Node], plural: bool) -> Likeness | None:
    """Nothing here can see a picture, so the only one, or the only set, is a mere guess."""
    pictures = [n for n in nodes if n.tag == "img" and not outline.is_in(n, "logo", "nav")]
    if len({(node.get("class"), node.depth) for node in pictures}) != 1:
        return None
    if pictures[1:] and not plural:
        return None
    label = (
        labels.called("image", plural=True)
        if plural
        else labels.named(outline.name(pictures[0]), "image")
    )
    return Likeness([Target(tuple(pictures), label, "image")], is_plain=False)


def _words_in(outline: Outline, node: Node) -> list[str]:
    if node.tag != "img":
        return outline.stems_of(node)
    file = "" if node.get("src").startswith("data:") else node.get("src").rpartition("/")[2]
    return name_stems(f"{file} {node.get('alt')} {node.get('title')} {node.get('class')}")


def _shared(wanted: list[str], own: list[str]) -> set[str]:
    """Also in another spelling or form: "internship" and "Intern"."""

    def are_alike(word: str, other: str) -> bool:
        if min(len(word), len(other)) < _SHORTEST_ROOT or word[0] != other[0]:
            return word == other
        is_a_root = word.startswith(other) or other.startswith(word)
        return is_a_root or SequenceMatcher(None, word, other).ratio() >= _A_SLIP

    return {word for word in wanted for other in own if are_alike(word, other)}


def _is_only_described(outline: Outline, node: Node, noun: list[str], lacks_its_end: bool) -> bool:
    """Whether the words that it lacks name nothing else: "the SKU code", "the silly dog one"."""
    if lacks_its_end:
        return outline.source.text(node).lower().startswith(f"{' '.join(telling_of(noun)[:-1])}:")
    return noun[-1] in ("one", "bit") and len(outline.stems_of(node)) > _A_NAME


def _meant(finder: Finder, node: Node, role: str) -> Target | None:
    outline, item = finder.outline, finder.outline.item_of(node)
    if node.tag == "img":
        if item and not role and outline.within("image", [item]) == [node]:
            return finder.unit(node)
        return Target((node,), labels.named(outline.name(node), "image"), "image")
    if role in ("image", "icon"):  # It is known by its caption.
        inside = tuple(outermost(outline.within(role, [item]))) if item else ()
        return Target(inside, labels.named(outline.name(node), role), role) if inside else None
    if role in ("button", "link"):
        is_one = outline.is_in(node, "button", "link") and len(outline.stems_of(node)) <= _A_NAME
        return finder.around(node) if is_one else None
    is_a_line = role in ("text", "paragraph") or (item and node.tag == "li")
    return finder.unit(node) if item and not is_a_line else finder.around(node)
