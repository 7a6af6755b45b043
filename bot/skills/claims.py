"""Keeps a chat answer from claiming an action: in a chat turn, nothing was done.

Every pattern is anchored at the start of a sentence. So as soon as the words so far can no longer
grow into a match, the sentence is safe to stream, and what has been shown is never taken back.
In other languages the tagger judges each sentence as well, so only finished ones are shown.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

import regex

_LEAD_IN = r"""
    [\W_]{0,6}
    (?:(?:ok(?:ay)?|sure(?:\ thing)?|alright|all\ right|got\ it|of\ course|certainly|absolutely
        |great|perfect|yes|yep|no\ problem|no\ worries|done|and|also|now|so|actually
        |as\ (?:you\ )?(?:asked|requested)|don't\ worry)[\W_]{1,4}){0,3}
"""
# It follows a deed, not a question, and waiting for it would hold back every opening "The".
_THERE = r"(?:[\W_]{0,6}(?:ok(?:ay)?[\W_]{1,4})?there[\W_]{1,4})?"
_NOUN = r"""
    (?:notes?|reminders?|alarms?|timers?|tasks?|to-?dos?|(?:shopping|grocery|to-?do|task|your)\ list
      |calendar|(?:web\ ?)?page|(?:web)?site|draft|header|footer|heading|background|font|layout
      |button|changes?|edits?|files?|folder|directory|workspace|command|script|terminal|group
      |web|internet|online)\b
"""
_THING = rf"(?:{_NOUN}|[\w-]+\.[a-z]{{2,4}}\b)"
_DID = r"""
    (?:saved|noted|jotted|stored|recorded|added|put|set|scheduled|created|made|updated|changed
      |edited|modified|applied|fixed|removed|deleted|cancell?ed|cleared|marked|moved|renamed|sent
      |shared|posted|uploaded|ran|run|executed|started|installed|searched|checked|written|wrote)\b
"""
_DOING = r"""
    (?:saving|noting|adding|setting|scheduling|creating|updating|changing|editing|applying|removing
      |deleting|sending|running|executing|starting|installing|searching|checking)\b
"""
_WILL_DO = r"(?:save|add|set|schedule|update|edit|apply|remove|delete|send|run|execute|search)\b"
_ADVERBS = r"(?:(?:just|now|already|also|successfully|(?:gone|went|go)\ ahead\ and)\ ){0,2}"
_WILL = r"(?:I'll|I\ will|I'm\ going\ to|let\ me)\ "
_FEW_WORDS = r"(?:\S+\ ){0,7}?\W?"
_END = r"(?:\ (?:now|for\ you|successfully))*\W*$"
_HAS_BEEN = rf"""
    (?:(?:new|requested|daily|landing)\ )?{_NOUN}\ (?:\S+\ )?
    (?:has|have)\ {_ADVERBS}been\ {_ADVERBS}(?!moved\ (?:permanently|temporarily)){_DID}
"""
_IS_DONE = rf"""
    (?:note|reminder|alarm|timer|task|page|draft|file|changes?)
    \ (?:(?:is|are)\ )?{_ADVERBS}{_DID}(?:{_END}|\ (?:for|at)\ (?:\d|tomorrow|tonight))
"""
# These name nobody, so in an explanation they are about something else.
_IMPERSONAL = rf"the\ (?:{_HAS_BEEN}|{_IS_DONE})"

_ANYWHERE = rf"""
    I(?:'ve|\ have)\ {_ADVERBS}{_DID}\ {_FEW_WORDS}{_THING}
  | I(?:'m|\ am)\ {_ADVERBS}{_DOING}\ {_FEW_WORDS}{_THING}
  | {_WILL}{_ADVERBS}(?:remind\ you\ (?:at|in|on|to|tomorrow|tonight|every|about|when|then|later)\b
        |(?:make|take)\ a\ note|(?:jot|note|write)\ (?:it|that|this)\ down
        |(?:set|send\ you)\ (?:up\ )?(?:a|an|the|your)\ (?:reminder|alarm|timer))
  | your\ {_HAS_BEEN}
  | (?:your\ )?{_IS_DONE}
  | (?:saved|added|noted)\ {_FEW_WORDS}(?:to|in|on)\ your\ (?:\S+\ )?{_THING}
  | {_DOING}\ (?:it|that|this|(?:the|your)\ (?:\S+\ )?{_THING})\ (?:right\ )?now\W*$
"""
# Further into an answer these are the ordinary words of a story or a recipe.
_OPENING = rf"""
    (?:all\ )?(?:done|saved|noted|added|updated|deleted|removed|sent|scheduled){_END}
  | I\ {_ADVERBS}{_DID}\ (?:(?:it|that|this)\ (?:to|in|as|on)\ )?(?:the|your|a|that)
        \ (?:\S+\ )?{_THING}
  | I(?:'ve|\ have)?\ {_ADVERBS}{_DID}\ (?:it|that|this|them)(?:\ down|\ up)?{_END}
  | I(?:'ve|\ have)\ {_ADVERBS}(?:saved|noted|jotted|stored|recorded|scheduled)\b
  | I(?:'m|\ am)\ {_ADVERBS}{_DOING}\ (?:it|that|this)\b
  | {_WILL}{_ADVERBS}{_WILL_DO}\ (?:(?:it|that|this){_END}|{_FEW_WORDS}{_THING})
  | (?:it|that)(?:'s|\ is|\ has)\ (?:been\ )?{_ADVERBS}(?:done|saved|noted|added|updated|sent){_END}
  | {_DOING}(?:\ (?:it|that|this|the\ {_THING}))?(?:\ now|\ for\ you|\.\.\.|…)\W*$
  | consider\ it\ done
"""
_OPENING_SENTENCES = 2

_TOOL_CALL = r"""
    \s*(?:(?P<tag><tool_call>)|(?P<fence>```\w*\s*)?(?P<json>(?:\[\s*)?\{)\s*
        (?:"(?:tool|tool_name|tool_calls?|function_call)"\s*:
          |"type"\s*:\s*"function"
          |"(?:name|function|action)"\s*:\s*"[\w.-]*"\s*,\s*
           "(?:arguments|args|parameters|action_input)"\s*:))
"""
# After one of these the "I" is a character or the user, no longer the assistant.
_GHOSTWRITING = r"""
    \W*(?:subject\W*:|dear\ |once\ upon\ a\ time|(?:hi|hello|hey)\b[^\n,]{0,30},\ *\n
        |.{0,40}\bhere(?:'s|\ is|\ are)\ .{0,60}\b(?:e-?mail|letter|message|reply|story|poem|post
            |translation|example|sentence|version|speech|entry|template|summary)s?\b)
"""
_SENTENCE = r"(?s)```.*?(?:```\s*|\Z)|.*?(?:[.!?…।؟][*_]*\s+|[。！？\n]\s*|\Z)"
_FINISHED = r"(?:[.!?…।؟][*_]*\s|[。！？\n])\s*\Z"
_QUOTED = r"\s*(?:[\"“„«「>]|```)"
_LIKELY_A_CLAIM, _SURELY_GHOSTWRITING = 0.4, 0.8

Judge = Callable[[str], Mapping[str, float]]


@cache
def _compiled(pattern: str) -> "regex.Pattern[str]":
    """On first use, since compiling them all would add a tenth of a second to every start."""
    return regex.compile(pattern, regex.IGNORECASE | regex.VERBOSE)


@dataclass(frozen=True)
class Screened:
    shown: str
    withheld: bool


def screen(
    text: str, *, final: bool, explaining: bool = False, judge: Judge | None = None
) -> Screened:
    """The part of the answer so far that may be shown, and whether anything was dropped.

    `explaining` is for an answer that was asked to describe something, not to do anything."""
    plain = text.replace("’", "'")
    shown: list[str] = []
    withheld = False
    start = 0
    while start < len(text):
        call = _compiled(_TOOL_CALL).match(plain, start, partial=not final)
        if call and call.partial:
            break
        if call:
            start, withheld = _end_of_call(plain, call), True
            continue
        sentence = next(_compiled(_SENTENCE).finditer(plain, start))[0]
        growing = not final and not _compiled(_FINISHED).search(sentence)
        kinds = [_ANYWHERE] + [_IMPERSONAL] * (not explaining)
        kinds += [_OPENING] * (len(shown) < _OPENING_SENTENCES)
        if judge and growing:
            break
        judged = judge(sentence) if judge and not _compiled(_QUOTED).match(sentence) else {}
        if judged.get("claim", 0) < _LIKELY_A_CLAIM and not _is_claim(
            sentence, _THERE * (not explaining), kinds, growing=growing
        ):
            writes_for_them = judged.get("ghostwriting", 0) > _SURELY_GHOSTWRITING
            if writes_for_them or (_compiled(_GHOSTWRITING).match(sentence) and not growing):
                return Screened("".join(shown) + text[start:], withheld)
            shown.append(text[start : start + len(sentence)])
        elif not growing:
            withheld = True
        start += len(sentence)
    return Screened("".join(shown), withheld)


def names_a_thing_of_ours(text: str) -> bool:
    return _compiled(rf"\b{_THING}").search(text) is not None


def _is_claim(sentence: str, first: str, kinds: list[str], *, growing: bool) -> bool:
    """Whether the sentence claims an action or, if still growing, could come to."""
    if _compiled(_QUOTED).match(sentence):
        return False
    claim = _compiled(f"{first}{_LEAD_IN}(?:{'|'.join(kinds)})")
    return claim.match(sentence, partial=growing) is not None


def _end_of_call(text: str, call: "regex.Match[str]") -> int:
    """Where ordinary text resumes. A call that never closes takes the rest of the answer."""
    if call["tag"] or call["fence"]:
        closer = "</tool_call>" if call["tag"] else "```"
        end = text.find(closer, call.end())
        return len(text) if end < 0 else end + len(closer)
    try:
        return json.JSONDecoder().raw_decode(text, call.start("json"))[1]
    except (json.JSONDecodeError, RecursionError):
        return len(text)
