"""A table that can be exported, and the small game that most of these tests audit."""

from holotable.domain.rulesets.d100 import D100
from holotable.projections.audit.report import build_report
from holotable.projections.export import Export, export_lines, header_for
from holotable.testing import Spec


class Table(Spec):
    def __init__(self, **options):
        super().__init__(D100, entered_dice=True, **options)

    def export(self, seat=None):
        header = header_for("spec", self.log.table, seat and self.seat(seat))
        lines = [line.decode() for line in export_lines(header, self.sealed)]
        return Export(lambda: lines)

    def report(self, session=None, seat=None):
        return build_report(self.export(seat), session)

    def roll(self, code, faces, *, entered=False, by="kira", **fields):
        loaded = {"faces": faces} if entered else {"dice": {"dice": faces}}
        return self.when({"type": "roll_dice", "dice": code}, by=by, **loaded, **fields)

    def shield(self, face, **fields):
        dice = {"check": [face]}
        return self.when(
            "use_power", by="kira", character="kira", power="shield", dice=dice, **fields
        )


def kira():
    return Table().given("kira", force_power=60, force_points=20, disciplines=["shielding"])
