"""Every character in a pasted text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from holotable.domain.api import Line, Refusal, StatBlock, StatBlockReader, quoted
from holotable.domain.rulesets.d6.stat_blocks.blocks import blocks_of
from holotable.domain.rulesets.d6.stat_blocks.character import BlockReader
from holotable.domain.rulesets.d6.stat_blocks.fields import fields_of
from holotable.domain.rulesets.d6.stat_blocks.other_texts import instead_of_a_character, what_it_is
from holotable.domain.rulesets.d6.stat_blocks.summary import summary

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_EXAMPLE = """\
Customs officer
All attributes 2D except Perception 3D
Skills: blaster 3D+2, dodge 3D, search 4D
Equipment: blaster pistol (4D), comlink"""


def _read(rules: D6, lines: Sequence[Line]) -> list[StatBlock]:
    characters, others = [], []
    for block in blocks_of(list(fields_of(lines))):
        if what := instead_of_a_character(block.fields):
            others.append(f"{quoted(block.title) if block.title else 'One block'} is {what}.")
        else:
            characters.append(BlockReader(rules).read(block))
    if not characters:
        text = "\n".join(line.text for line in lines).strip()
        raise Refusal("not_a_character", others[0] if others else f"That is {what_it_is(text)}.")
    first, *rest = characters
    skipped = [f"Left out of this text: {each}" for each in others]
    return [first._replace(warnings=[*skipped, *first.warnings]), *rest]


READER = StatBlockReader(_read, summary, _EXAMPLE)
