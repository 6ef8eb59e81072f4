"""Which scene an entry belongs to."""

from holotable.domain.engine.scene_of import scene_of
from holotable.domain.state.audience import ALL_SEEING, ONLOOKER
from holotable.projections.views.history import with_games
from holotable.server.scripts.runner import ScriptRun

SCRIPT = """
table "Scenes" ruleset=d100 seed=scenes
gm: add_character kira Kira sheet={force_power=60}
gm: add_character oren Oren sheet={force_power=60}
gm: open_scene cave characters=[kira] as=opened
gm: roll kira as=rolled
gm: roll kira as=void
gm: amend "A slip" [{type=void, entry=@void}]
gm: narrate "The party is split." as=split
gm: move_characters cave characters=[oren] as=moved
gm: narrate "The party is together." as=together
gm: add_character seer Seer hidden=true scene=main sheet={force_power=60}
gm: roll seer as=secret
"""


def scenes(seat):
    played = ScriptRun(SCRIPT)
    history = played.repository.history
    by_seq = {
        each.entry.seq: scene_of(each, before, seat)
        for each, before, _ in with_games(history, 0, history.table.seq)
    }
    return {label: by_seq[seq] for label, seq in played.labels.items()}


def test_it_is_the_named_scene_or_the_actors_or_the_partys():
    in_the_cave = dict.fromkeys(["opened", "rolled", "void", "moved", "together"], "cave")
    assert scenes(ALL_SEEING) == in_the_cave | {"split": "main", "secret": "main"}


def test_a_secret_entry_does_not_give_away_where_it_was():
    assert scenes(ONLOOKER)["secret"] is None
