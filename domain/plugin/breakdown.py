"""A number that remembers where each part of it came from."""

from collections.abc import Iterable
from typing import Generic, Protocol, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.events.story import Term


class Addable(Protocol):
    """An `int`, or a game's own quantity such as a die code. The format `+` must show its sign."""

    def __add__(self, other: Self, /) -> Self: ...


T = TypeVar("T", bound=Addable)


class Breakdown(Struct, Generic[T], frozen=True):
    """A value, with the terms that add up to it. Rolls, odds and stats all show these terms."""

    value: T
    terms: tuple[Term, ...] = ()

    @classmethod
    def of(cls, source: str, value: T) -> Self:
        return cls(value, (Term(source, str(value)),))

    def plus(self, source: str, change: T, written: str | None = None) -> Self:
        """Add a bonus or a penalty. A change of zero leaves no term."""
        return self.showing(source, change, written) if change else self

    def showing(self, source: str, change: T, written: str | None = None) -> Self:
        """Add a change, and list it even if it is zero. `written` is shown in place of it."""
        term = Term(source, written or f"{change:+}")
        return replace(self, value=self.value + change, terms=(*self.terms, term))

    def noting(self, terms: Iterable[Term]) -> Self:
        """List terms that add nothing to the value, such as a distance."""
        return replace(self, terms=(*self.terms, *terms))

    def including(self, other: "Breakdown[T]") -> Self:
        """Add every term of another breakdown."""
        return replace(self, value=self.value + other.value, terms=(*self.terms, *other.terms))
