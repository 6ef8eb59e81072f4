"""Every character in a pasted text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from holotable.domain.api import Line, Refusal, StatBlock, StatBlockReader, quoted
from holotable.domain.rulesets.d6.stat_blocks.blocks import Block, blocks_of
from holotable.domain.rulesets.d6.stat_blocks.character import BlockReader
from holotable.domain.rulesets.d6.stat_blocks.fields import fields_of
from holotable.domain.rulesets.d6.stat_blocks.other_texts import instead_of_a_character, what_it_is
from holotable.domain.rulesets.d6.stat_blocks.skills import Skills
from holotable.domain.rulesets.d6.stat_blocks.summary import summary

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_MOST_IN_A_BLOCK = 400
_MOST_IN_A_TEXT = 3_000

_EXAMPLE = """\
Customs officer
All attributes 2D except Perception 3D
Skills: blaster 3D+2, dodge 3D, search 4D
Equipment: blaster pistol (4D), comlink"""


def _read(rules: D6, lines: Sequence[Line]) -> list[StatBlock]:
    characters, others = [], []
    blocks = list(blocks_of(list(fields_of(lines))))
    _require_few_items(blocks)
    for block in blocks:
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


def _require_few_items(blocks: Sequence[Block]) -> None:
    """Each skill, power or possession is compared with every known name, which takes time."""
    counts = [
        sum(len(Skills.phrases(each.text)) for each in block.fields if each.label != "description")
        for block in blocks
    ]
    if max(counts, default=0) > _MOST_IN_A_BLOCK or sum(counts) > _MOST_IN_A_TEXT:
        raise Refusal(
            "too_large",
            f"A block may list {_MOST_IN_A_BLOCK} things, and a text {_MOST_IN_A_TEXT:,}. "
            "Paste it in parts, or without its longer passages of prose.",
        )


READER = StatBlockReader(_read, summary, _EXAMPLE)
