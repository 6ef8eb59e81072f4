"""The `pools` projection: a character's points, folded from her own stream.

Each event's `evolve` is the fold. A loaded table applies it one entry at a time, and `pools`
applies it to a whole stream, so the two can differ only if the stream is damaged.
"""

from collections.abc import Iterable

from holotable.domain.log.character_streams import StreamRecord, rebuild
from holotable.domain.state.character import Character, Pool


def pools(stream: Iterable[StreamRecord]) -> dict[str, Pool]:
    """Her pools as amended. A character whose arrival is void has none."""
    return pools_of(rebuild(stream))


def pools_of(folded: Character | None) -> dict[str, Pool]:
    return folded.pools if folded else {}
