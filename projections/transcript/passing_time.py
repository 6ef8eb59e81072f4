"""Time that passes as one line, though each character has a clock that moves in its own steps."""

from collections import Counter
from collections.abc import Iterator, Sequence

from holotable.domain.events import AnyEvent
from holotable.domain.events.sheet import ClockAdvanced
from holotable.projections.transcript.phrases import duration, listed
from holotable.projections.transcript.stage import Stage

_WORTH_TELLING = 60  # seconds

_Sentence = tuple[str, tuple[AnyEvent, ...]]


class PassingTime:
    """Says how long passes in a run of events, and when anything happens before that is up."""

    def __init__(self, events: Sequence[AnyEvent], stage: Stage) -> None:
        self._stage = stage
        self._steps = [each for each in events if isinstance(each, ClockAdvanced)]
        self._whole: Counter[str] = Counter()
        for step in self._steps:
            self._whole[step.character] += step.seconds
        self._so_far: Counter[str] = Counter()
        self._told: set[int] = set()
        self._latest: ClockAdvanced | None = None
        self._reader_is_at = 0

    def step(self, step: ClockAdvanced) -> Iterator[_Sentence]:
        """The first step speaks for all for whom as much time passes."""
        whole = self._whole[step.character]
        self._so_far[step.character] += step.seconds
        self._latest = step if whole >= _WORTH_TELLING else None
        if self._latest and whole not in self._told:
            self._told.add(whole)
            self._reader_is_at = whole
            steps = tuple(each for each in self._steps if self._whole[each.character] == whole)
            names = [self._stage.name(who) for who in dict.fromkeys(e.character for e in steps)]
            yield f"Time passes for {listed(names)}: {duration(whole)}.", steps

    def before_news(self) -> Iterator[_Sentence]:
        """When the next line happens, unless the reader already knows."""
        if self._latest and (now := self._so_far[self._latest.character]) != self._reader_is_at:
            self._reader_is_at = now
            yield f"After {duration(now)}:", (self._latest,)
