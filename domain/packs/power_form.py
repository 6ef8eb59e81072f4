"""What a game says about the form in which a GM writes a power. All of it is optional."""

from collections.abc import Iterable

from msgspec import Struct, toml
from msgspec.structs import replace


class Hint(Struct, frozen=True, forbid_unknown_fields=True):
    """The words for one field."""

    title: str = ""  # by default, its name
    help: str = ""  # by default, the description in its type
    labels: dict[str, str] = {}  # for its choices
    names: tuple[str, ...] = ()  # it names an entry of these tables of a pack, or of these `lists`
    open: bool = False  # it may name something else
    creates: bool = False  # another name becomes an entry of the first table, with only a `name`
    columns: tuple[str, ...] = ()  # other headings that it has in people's spreadsheets
    units: tuple[str, ...] = ()  # what may follow its number in a cell
    cells: dict[str, str] = {}  # what else people write in its cell, and what it means, if anything
    derived: bool = False  # the rules fill it in, so nobody is asked


class GroupHint(Struct, frozen=True, forbid_unknown_fields=True):
    """The words for one type of a pack."""

    title: str = ""
    help: str = ""  # by default, its docstring
    first: tuple[str, ...] = ()  # shown at once, in this order. By default, those that are required
    written: str = ""  # a pattern for the whole of it in one cell, with a named group for a field
    example: str = ""  # of that
    fields: dict[str, Hint] = {}


class PowerForm(Struct, frozen=True, forbid_unknown_fields=True):
    section: str = "powers"  # the table of a pack that holds them, if a pack has several
    example: str = ""  # a short list, as a spreadsheet would give it
    odds: str = ""  # what the game's trials take for granted
    types: dict[str, GroupHint] = {}  # by class name. A subclass has the fields of its bases
    lists: dict[str, tuple[str, ...]] = {}


def read_power_form(text: str, **lists: Iterable[str]) -> PowerForm:
    """From TOML. Each keyword is a list of ids that no pack holds, for a hint's `names`."""
    form = toml.decode(text, type=PowerForm)
    return replace(form, lists=form.lists | {key: tuple(ids) for key, ids in lists.items()})
