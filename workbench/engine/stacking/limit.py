"""How far a stack is pruned, as the text of its setting says. Cheap to import."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.errors import UserError

AUTO = "auto"
TOLERANCE = 0.01
"""That keeps the smallest subset whose search score is within this share of the lowest."""
MOST_PRICE = 1000
_PRICE = r"[\w-]+=\d{1,4}"
_FORM = re.compile(rf"(\d{{1,6}})(?::({_PRICE}(?:,{_PRICE})*))?", re.ASCII)


class Limit(NamedTuple):
    most: int | None = None
    """The most that the members' prices may add up to. None leaves it to the training rows."""
    prices: tuple[tuple[str, int], ...] = ()
    """By the member's key. Without them, each member counts as 1.

    Measured times are written here, so that the same setting gives the same stack on any machine.
    """

    @staticmethod
    def parse(text: str) -> "Limit":
        if (text := text.replace(" ", "")) == AUTO:
            return Limit()
        if found := _FORM.fullmatch(text):
            named = [part.split("=") for part in found[2].split(",")] if found[2] else []
            most, prices = int(found[1]), tuple((key, int(price)) for key, price in named)
            if most > 0 and all(0 < price <= MOST_PRICE for _, price in prices):
                return Limit(most, prices)
        raise UserError(
            f"Prune the stack must be {AUTO}, a number of members, or a time and each member's own "
            f"(from 1 to {MOST_PRICE:,}), as in 50:rf=90,c45=6,nb=4. It cannot be {text!r}."
        )

    @property
    def text(self) -> str:
        if self.most is None:
            return AUTO
        prices = ",".join(f"{key}={price}" for key, price in self.prices)
        return f"{self.most}:{prices}" if prices else str(self.most)

    def prices_of(self, members: Sequence[Learner]) -> list[int]:
        if not self.prices:
            return [1] * len(members)
        known = dict(self.prices)
        if lacking := [member.key for member in members if member.key not in known]:
            raise UserError(f"Prune the stack gives no time for the member {lacking[0]}. Add one.")
        return [known[member.key] for member in members]

    def suits(self, members: Sequence[Learner]) -> bool:
        """Times hold only for the members that they were measured on."""
        return not self.prices or {member.key for member in members} == set(dict(self.prices))

    @property
    def words(self) -> str:
        """Such as "at most 3 members". It needs `most`."""
        assert self.most
        if self.prices:
            share = self.most / sum(price for _, price in self.prices)
            return f"at most {share:.1%} of the prediction time"
        return "1 member" if self.most == 1 else f"at most {self.most:,} members"
