"""From pasted text to characters, by way of the game's own reader."""

from itertools import islice

from msgspec import Struct
from msgspec.structs import asdict

from holotable.domain.plugin.ruleset import Rules
from holotable.domain.refusal import Refusal
from holotable.domain.stat_blocks.markup import plain_lines
from holotable.domain.stat_blocks.reader import StatBlock, StatBlockReader
from holotable.domain.state.game import Game
from holotable.domain.validation.decode import decode, to_json_data
from holotable.domain.validation.names import quoted
from holotable.projections.foundry.conversion import Conversion
from holotable.projections.foundry.pack_offers import with_offers

LONGEST_TEXT = 50_000  # characters
MOST_BLOCKS = 50


class Row(Struct, frozen=True):
    heading: str
    text: str


class PastedCharacter(Conversion, frozen=True):
    summary: list[Row]


class PastedCharacters(Struct, frozen=True):
    characters: list[PastedCharacter]


def convert_text(rules: Rules, text: str) -> list[Conversion]:
    """Each character in the text, as an NPC. A text with none is refused, saying what it is."""
    reader = _reader(rules)
    if len(text) > LONGEST_TEXT:
        raise Refusal(
            "too_large",
            f"That text has {len(text):,} characters, and the limit is {LONGEST_TEXT:,}. "
            "Paste it in parts.",
        )
    lines = plain_lines(text)
    if not any(line.text for line in lines):
        raise Refusal("not_a_character", "The text is empty.")
    blocks = list(islice(reader.read(rules, lines), MOST_BLOCKS + 1))
    if len(blocks) > MOST_BLOCKS:
        raise Refusal(
            "too_large", f"That text has more than {MOST_BLOCKS} blocks. Paste it in parts."
        )
    return [_converted(rules, block) for block in blocks]


def preview(rules: Rules, game: Game, text: str) -> PastedCharacters:
    characters = []
    for each in with_offers(rules, game, lambda under: convert_text(under, text)):
        rows = _reader(rules).summary(rules, decode(each.sheet, rules.sheet_type, "the sheet"))
        characters.append(PastedCharacter(**asdict(each), summary=[Row(*row) for row in rows]))
    return PastedCharacters(characters)


def _reader(rules: Rules) -> StatBlockReader:
    if rules.stat_blocks is None:
        raise Refusal("no_stat_blocks", f"{rules.title} cannot read stat blocks.")
    return rules.stat_blocks


def _converted(rules: Rules, block: StatBlock) -> Conversion:
    try:
        sheet = rules.accept(decode(block.sheet, rules.sheet_type, "the sheet", code="bad_sheet"))
    except Refusal as refusal:
        raise Refusal(refusal.code, f"In the block of {quoted(block.name)}: {refusal}") from None
    return Conversion(
        ruleset=rules.id,
        name=block.name,
        sheet={key: value for key, value in to_json_data(sheet).items() if key in block.sheet},
        warnings=list(dict.fromkeys(block.warnings)),
        npc=True,
        pools={key: pool.value for key, pool in rules.pools(sheet).items()},
        conditions=[],
        packs=[],
    )
