"""Long lists, a screen at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.reply import Button
from bot.core.translation import _


@dataclass(frozen=True)
class Page:
    """One page of `total` items. A number out of range is the nearest page."""

    total: int
    size: int
    wanted: int = 0

    @property
    def count(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def number(self) -> int:
        return min(max(self.wanted, 0), self.count - 1)

    @property
    def start(self) -> int:
        return self.number * self.size

    @property
    def items(self) -> slice:
        return slice(self.start, self.start + self.size)

    @property
    def label(self) -> str:
        label = _("page {number} of {count}", number=self.number + 1, count=self.count)
        return f" · {label}" if self.count > 1 else ""

    def buttons(self, data: str, back: str = "", on: str = "") -> list[list[Button]]:
        """A row whose buttons carry `data` with a page number for its `{}`; none for one page."""
        steps = ((back or _("‹ Back"), self.number - 1), (on or _("Next ›"), self.number + 1))
        return in_rows(
            [Button(label, data.format(n)) for label, n in steps if 0 <= n < self.count], 2
        )


def in_rows(buttons: Sequence[Button], width: int) -> list[list[Button]]:
    return [list(buttons[start : start + width]) for start in range(0, len(buttons), width)]
