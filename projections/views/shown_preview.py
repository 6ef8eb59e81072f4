"""The preview that the GM is showing the table, as one seat sees it."""

from msgspec import Struct

from holotable.domain.commands.previews import ShowPreview, preview_on_show
from holotable.domain.edits import GmEdit
from holotable.domain.engine.entry_builder import EntryBuilder
from holotable.domain.events.administration import PreviewShown
from holotable.domain.log.history import AmendedEntry, History
from holotable.projections.transcript.edits import edit_in_words
from holotable.projections.transcript.stage import Stage
from holotable.projections.views.undo_preview import Preview, share_of_preview


class ShownPreview(Struct, frozen=True):
    entry: int | None = None  # the one that showed it. None if no preview is on show
    lines: list[str] = []  # its edits, in words
    preview: Preview | None = None
    edits: tuple[GmEdit, ...] = ()  # for the GM, to commit


def shown_preview(builder: EntryBuilder, *, brief: bool = False) -> ShownPreview:
    entry, seat = preview_on_show(builder), builder.seat
    if entry is None:
        return ShownPreview()
    [shown], command = entry.events, builder.plugin.command_of(AmendedEntry.of(entry))
    assert isinstance(shown, PreviewShown), "the entry was found by this event"
    assert isinstance(command, ShowPreview), "no other command shows a preview"
    stage = Stage(builder.table.game, running=False, earlier=None)
    lines = [edit_in_words(each, stage) for each in shown.edits]
    # Talk that has come since is left out, so that every seat is shown the same moment.
    then = History(builder.history.log, builder.history.as_played(entry.seq))
    gm = EntryBuilder(
        builder.plugin,
        then,
        entry.stamp.sender,
        builder.stamp,
        builder.chosen,
        None,
        builder.environment,
    )
    share = None if brief else share_of_preview(gm, command.edits, seat)
    return ShownPreview(entry.seq, lines, share, command.edits if seat.is_gm else ())
