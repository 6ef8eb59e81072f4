import pytest

from holotable.domain.engine.decide import Request
from holotable.domain.validation import limits
from holotable.projections.export import Export
from holotable.projections.replay import replay
from holotable.projections.transcript.lines import narrate
from holotable.projections.verification import verify
from holotable.projections.views.state import state_of
from holotable.projections.views.updates import Updates, updated
from holotable.server.application import archives
from holotable.server.application.seats import first_gm
from holotable.server.application.table_repository import TableRepository
from holotable.server.plugins import load_plugin
from holotable.server.storage.open import open_store
from tests.domain.engine.test_private_scenes import readers, vault

CRATES = {"shape": "box", "x": 3, "y": -2, "width": 4, "height": 2, "label": "Crates"}


def told(spec, outcome):
    return narrate(spec.log.history.entry(outcome.seq).events, spec.log.table.game, running=False)


def scenery(spec, seat, scene="main"):
    return state_of(spec.log.table, spec.seat(seat)).scenes[scene].scenery


def test_the_gm_draws_changes_and_erases(spec):
    drawn = spec.when("draw_scenery", **CRATES)
    assert told(spec, drawn) == ["Drawn on the map: Crates, a box of 4 m by 2 m."]
    spec.when("change_scenery", piece=drawn.seq, x=0, height=3)
    [piece] = scenery(spec, "kira")
    assert (piece.centre.x, piece.centre.y, piece.width, piece.height) == (0, -2, 4, 3)
    assert spec.refused("change_scenery", piece=drawn.seq, label="Crates").code == "no_change"
    assert spec.refused("erase_scenery", by="kira", piece=drawn.seq).code == "not_allowed"
    spec.when("erase_scenery", piece=drawn.seq)
    assert scenery(spec, "kira") == ()
    assert spec.refused("erase_scenery", piece=drawn.seq).code == "unknown_scenery"


def test_a_circle_stays_round(spec):
    drawn = spec.when("draw_scenery", shape="circle", x=0, y=0, width=3)
    changed = spec.when("change_scenery", piece=drawn.seq, width=5)
    assert told(spec, changed) == ["Redrawn on the map: a circle 5 m across."]
    assert scenery(spec, "gm")[0].height == 5
    assert spec.refused("change_scenery", piece=drawn.seq, height=2).code == "bad_field"


@pytest.mark.parametrize("bad", [{"width": 0}, {"height": 1e9}, {"x": 10_001}, {"shape": "circle"}])
def test_a_shape_is_bounded(spec, bad):
    assert spec.refused("draw_scenery", **CRATES | bad).code == "bad_field"


def test_a_scene_holds_only_so_much(spec, monkeypatch):
    monkeypatch.setattr(limits, "SCENERY", 1)
    spec.when("draw_scenery", **CRATES)
    assert spec.refused("draw_scenery", **CRATES).code == "too_much_scenery"


def test_voiding_a_piece_takes_its_changes_with_it(spec):
    drawn = spec.when("draw_scenery", **CRATES)
    spec.when("change_scenery", piece=drawn.seq, label="Burning crates")
    spec.amend({"type": "void", "entry": drawn.seq})
    assert scenery(spec, "gm") == ()


def test_a_private_scenes_scenery_is_for_those_who_are_in_it():
    spec, opened = vault()

    def seers():
        return {who for who in ("kira", "oren", "vex") if scenery(spec, who, "vault")}

    drawn = spec.when("draw_scenery", scene="vault", **CRATES)
    assert readers(spec, drawn, "Crates") == seers() == {"kira", "oren"}
    assert spec.view("vex").scene("vault").scenery == ()

    spec.when("move_characters", scene="main", characters=["oren"])
    came = spec.when("move_characters", scene="vault", characters=["vex"])
    assert readers(spec, came, "Crates") == seers() == {"kira", "vex"}
    erased = spec.when("erase_scenery", scene="vault", piece=drawn.seq)
    assert readers(spec, erased, "Crates") == {"kira", "vex"}
    spec.void(opened)
    assert "vex" not in readers(spec, drawn, "Crates")


def test_a_players_page_and_export_follow_her_in_and_out_of_a_private_scene(tmp_path):
    table, _ = TableRepository.create(
        open_store(str(tmp_path / "vault.db")), load_plugin("d100"), "Vault", {}
    )

    def send(kind, **fields):
        request = Request(str(table.table.seq), {"type": kind, **fields})
        return table.submit(first_gm(table), request).transition

    for who in ("kira", "oren"):
        send("add_character", character=who, name=who)
        send("invite", seat=who, characters=[who])
    send("open_scene", scene="vault", private=True, characters=["kira"])
    oren = table.table.record.seats["oren"]
    page, piece = state_of(table.table, oren), table.table.seq + 1
    for pieces, kind, fields in [
        (0, "draw_scenery", CRATES),
        (1, "move_characters", {"characters": ["oren"]}),
        (2, "draw_scenery", CRATES),
        (0, "move_characters", {"characters": ["oren"], "scene": "main"}),
        (0, "erase_scenery", {"piece": piece}),
        (1, "move_characters", {"characters": ["oren"]}),
    ]:
        page = updated(page, Updates(send(kind, **{"scene": "vault", **fields}))[oren].update)
        export = Export([line.decode() for line in archives.export(table, oren)].copy)
        assert len(page.scenes["vault"].scenery) == pieces
        assert page == state_of(table.table, oren) == replay(export)
    assert verify(export, table.plugin).ok
