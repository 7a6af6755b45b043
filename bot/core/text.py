"""The one place where bytes become text. A file is read as a browser would read it."""

import re
from dataclasses import dataclass

from bot.core.errors import PocketdeskError
from bot.core.translation import _

_MARK = "\ufeff"
_SAMPLE = 32_768
# Controls that text never holds. Tab, line ends, form feed, bell, backspace, escape and the DOS
# end-of-file mark do turn up in logs and old files.
_BINARY = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_BINARY_STARTS = (b"%PDF-", b"PK\x03\x04", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")


class NotTextError(PocketdeskError):
    """The bytes are not text, or not in any one encoding."""


@dataclass(frozen=True)
class DecodedText:
    """A file's text, line ends untouched, and how to write it back the same way."""

    text: str
    encoding: str = "utf-8"
    bom: bytes = b""
    guessed: bool = False

    def encode(self, text: str) -> bytes:
        """Return `text` saved as the original was; `encode(self.text)` is the original."""
        try:
            return self.bom + text.encode(self.encoding)
        except UnicodeEncodeError as error:
            raise PocketdeskError(
                _(
                    "That file is saved as {encoding}, which cannot hold {character}. Save it as "
                    "UTF-8 first.",
                    encoding=self.encoding,
                    character=f"{text[error.start]!r}",
                )
            ) from error


def decode_text(
    data: bytes, name: str = "That file", declared: str | None = None, *, exact: bool = True
) -> DecodedText:
    """Decode `data`, or raise `NotTextError` with a sentence about `name`.

    A byte-order mark counts first, then `declared` (an HTTP header's charset), then a `<meta>` tag,
    then the bytes. Text that will not be written back need not be `exact`: a stray byte becomes �.
    """
    from turbohtml.detect import Detection, detect
    from webencodings import UTF8, lookup

    # Without the hint that it is Western, a short file's £ is taken for Ł.
    found = detect(data, Detection(tld="uk"))
    told = None if found.bom else lookup(declared or "")
    # Plain ASCII is reported as Windows-1252, but what is added to it should be UTF-8.
    is_plain = data.isascii() and not found.bom and b"charset" not in data[:1024].lower()
    codec = told or (not is_plain and lookup(found.encoding or "")) or UTF8
    encoding = codec.codec_info.name
    text = codec.codec_info.decode(data, "replace")[0]
    _refuse_binary(text[:_SAMPLE], data, name)
    if exact and codec.codec_info.encode(text, "replace")[0] != data:
        line = text.partition("\ufffd")[0].count("\n") + 1
        raise NotTextError(
            _(
                "{name} is damaged or mixes two encodings at line {line}: it should be "
                "{encoding}. Save it again as UTF-8.",
                name=name,
                line=line,
                encoding=codec.name.upper(),
            )
        )
    bom = _MARK.encode(encoding) if found.bom else b""
    is_guess = not (told or found.bom or encoding == "utf-8")
    return DecodedText(text.removeprefix(_MARK), encoding, bom, is_guess)


def _refuse_binary(sample: str, data: bytes, name: str) -> None:
    controls = len(_BINARY.findall(sample))
    if data.startswith(_BINARY_STARTS) or "\0" in sample or controls > 1 + len(sample) // 100:
        raise NotTextError(
            _("{name} isn't a text file in UTF-8 or the like: it holds binary data.", name=name)
        )
