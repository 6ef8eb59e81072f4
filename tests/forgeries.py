"""Changing the lines of an export, as a dishonest host could."""

import re

from holotable.domain.log.hash_chain import SealedPart, digest, entry_hash


def public(entry):
    return next(part for part in entry["parts"] if part["audience"] == "table")


def change(entry, pattern, new):
    part = public(entry)
    part["body"], changes = re.subn(pattern, new, part["body"])
    assert changes


def forge(lines):
    """Make every hash fit again."""
    head = ""
    for seq, entry in enumerate(lines[1:], 1):
        for part in entry["parts"]:
            if "body" in part:
                part["commitment"] = digest(part["salt"], part["body"])
        head = entry_hash(head, seq, [SealedPart(**part) for part in entry["parts"]])
        entry.update(seq=seq, hash=head)
    lines[0].update(head=head, entries=len(lines) - 1)
    return lines
