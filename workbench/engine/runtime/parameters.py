"""One declaration for each parameter. It drives forms, the command line and validation."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self, TypeVar

from workbench.engine.runtime.errors import UserError

Value = bool | int | float | str
V = TypeVar("V", bool, int, float, str)

AUTOMATIC = 0, "Automatic"
"""For `special`, where 0 stands for a value that is worked out from the data."""

AUTO: Any = "auto"
"""In place of a number, for "choose for me". A learner replaces it before it is fitted."""

_CANDIDATES = 7
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True)
class Parameter:
    """The default's type is the parameter's type. Numbers have a range; text may have choices."""

    label: str
    help: str
    default: Value
    low: float = 0
    high: float = 0
    choices: tuple[tuple[str, str], ...] = ()
    """Each choice as (value, words shown to the user)."""
    special: tuple[int, str] | None = None
    """A number that is shown as words, such as (0, "All")."""
    search: tuple[float, float] | None = None
    """The range in which the training rows choose. Only with one can the value be `AUTO`."""
    only: str = ""
    """The one `Task` in which a run's setting has an effect. Empty if it has one in both."""

    @cached_property
    def usual(self) -> Value:
        """The default or, if that is `AUTO`, the middle of the search."""
        return self.candidates(3)[1] if self.is_auto(self.default) else self.default

    def is_auto(self, value: object) -> bool:
        return self.search is not None and isinstance(value, str) and value == AUTO

    def candidates(self, count: int = _CANDIDATES) -> list[Any]:
        """Up to so many rising values over the search, in equal ratios unless it starts at 0."""
        assert self.search
        first, last = self.search
        shares = [step / (count - 1) for step in range(count)]
        values = [first * (last / first) ** share if first else last * share for share in shares]
        if isinstance(first if self.is_auto(self.default) else self.default, int):
            return sorted({round(value) for value in values})
        return sorted({float(f"{value:.2g}") for value in values})

    def text(self, value: Value) -> str:
        """Return the value as forms and reports show it."""
        if self.is_auto(value):
            return "chosen by the training rows"
        if isinstance(value, bool):
            return "yes" if value else "no"
        if self.special and value == self.special[0]:
            return self.special[1]
        if isinstance(value, float):
            return str(value).removesuffix(".0")
        return dict(self.choices).get(str(value), str(value) or "automatic")

    @property
    def expectation(self) -> str:
        """The values that it accepts, in words."""
        if isinstance(self.default, bool):
            return "true or false"
        if isinstance(self.usual, str):
            return " or ".join(value for value, _ in self.choices) or "text"
        auto = f"'{AUTO}' or " if self.search else ""
        if isinstance(self.usual, int):
            return f"{auto}a whole number from {self.low:,.0f} to {self.high:,.0f}"
        return f"{auto}a number from {self.low:g} to {self.high:g}"

    def accepts(self, value: object) -> bool:
        if isinstance(self.default, bool) or isinstance(value, bool):
            return type(value) is type(self.default)
        if self.is_auto(value):
            return True
        if isinstance(self.usual, str):
            return isinstance(value, str) and (not self.choices or value in dict(self.choices))
        is_number = isinstance(value, int | type(self.usual))
        return is_number and self.low <= value <= self.high  # type: ignore[operator]

    def parse(self, text: str) -> Value:
        """Convert text to a valid value, or raise `UserError`."""
        kind = str if self.is_auto(text) else type(self.usual)
        try:
            value = _TRUTH[text.lower()] if kind is bool else kind(text)
        except (KeyError, ValueError):
            raise self.refusal(text) from None
        if not self.accepts(value):
            raise self.refusal(value)
        return value

    def refusal(self, value: object) -> UserError:
        """Return the error for a value that it does not accept."""
        return UserError(f"{self.label} must be {self.expectation}, not {value!r}.")


def parameter(
    default: V,
    label: str,
    help: str,
    *,
    low: float = 0,
    high: float = 0,
    choices: dict[str, str] | None = None,
    special: tuple[int, str] | None = None,
    search: tuple[float, float] | None = None,
    former: V | None = None,
    only: str = "",
) -> V:
    """Declare a field of a `Configurable` dataclass.

    A parameter that is added after a release needs `former`: the value that gives what the program
    did before. Files that were saved without the parameter get that value.
    """
    listed = tuple((choices or {}).items())
    declared = Parameter(label, help, default, low, high, listed, special, search, only)
    return field(default=default, metadata={"parameter": declared, "former": former})


@dataclass(frozen=True)
class Configurable:
    """Frozen settings, whose declared fields are always valid."""

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return {f.name: f.metadata["parameter"] for f in fields(cls) if "parameter" in f.metadata}

    def __post_init__(self) -> None:
        for name, declared in self.parameters().items():
            if not declared.accepts(getattr(self, name)):
                raise declared.refusal(getattr(self, name))

    def uses(self, name: str) -> bool:
        """Whether that parameter has any effect, given the others."""
        return True

    def differences(self, base: "Configurable") -> dict[str, Value]:
        """The declared parameters whose value here is not that in `base`."""
        values = {name: getattr(self, name) for name in self.parameters()}
        return {name: value for name, value in values.items() if value != getattr(base, name)}

    def changed(self, **values: Any) -> Self:
        """Return a copy with these values, which are validated."""
        return replace(self, **values)
