"""A GM and her players doing whatever comes into their heads, amendments included."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any, NamedTuple

from msgspec import inspect
from msgspec.structs import replace

from holotable.domain.events.story import Rolled
from holotable.domain.plugin.ui import Ask
from holotable.domain.state.audience import Seat, Visibility
from holotable.server.application.seats import first_gm
from holotable.server.application.table_repository import TableRepository
from holotable.testing import forum_play
from holotable.testing.homebrew import homebrew_command
from holotable.testing.improviser import Improviser, Json
from holotable.testing.map_play import map_command
from holotable.testing.sheet_play import sheet_command

_RUNNING_THE_GAME = {
    "next_turn": 12,
    "next_round": 6,
    "start_combat": 3,
    "end_combat": 1,
    "join_combat": 2,
    "leave_combat": 1,
    "move_in_combat": 1,
    "pass_time": 3,
    "add_effect": 1,
    "open_scene": 0.3,
    "move_characters": 0.5,
    "close_scene": 0.3,
    "reveal_character": 1,
    "start_session": 1,
}
_DICE = ("2d6+1", "3D+2", "4d6r<3kh3", "2#2d4!>2", "(4dF+5)*2/1d4")
_NOT_CORRECTED = ("type", "character", "hide_difficulty", "to")  # the last two say what is secret
_VISIBILITIES: dict[Visibility, int] = {"table": 7, "gm": 2, "blind": 1}


class Idea(NamedTuple):
    seat: Seat
    command: Json
    visibility: Visibility = "table"
    physical: bool = False  # whether to try it with entered faces
    post: str = ""


class RandomPlay:
    def __init__(
        self, repository: TableRepository, random: Random, new_mark: Callable[[], str]
    ) -> None:
        self._repository = repository
        self._random = random
        self._mark = new_mark
        self._improviser = Improviser(repository.plugin, random, new_mark)
        self._gm = first_gm(repository)

    def idea(self) -> Idea:
        table = self._repository.table
        if table.record.archived and self._random.random() < 0.7:
            return Idea(self._gm, {"type": "unarchive_table"})
        if all(each.hidden for each in table.game.characters.values()):  # undo took the rest
            key = f"newcomer-{table.seq}"
            return Idea(self._gm, {"type": "add_character", "character": key, "name": "Newcomer"})
        makers: dict[Callable[[], Idea], int] = {
            self._act: 50,
            self._run_the_game: 20,
            self._run_a_scene: 16,
            self._use_the_map: 14,
            self._amend: 12,
            self._dispute: 4,
            self._adjust: 6,
            self._talk: 8,
            self._ask_for_a_roll: 5,
            self._reveal_seed: 4,
            self._recast: 5,
            self._homebrew: 2,
            self._keep_sheets: 6,
            self._keep_house: 2,
        }
        return self._random.choices(list(makers), list(makers.values()))[0]()

    def recent_entry(self) -> int:
        return max(1, self._repository.table.seq - int(self._random.expovariate(1 / 8)))

    def _seat(self) -> Seat:
        return self._random.choice(list(self._repository.table.record.seats.values()))

    def _visibility(self) -> Visibility:
        return self._random.choices(list(_VISIBILITIES), list(_VISIBILITIES.values()))[0]

    def _act(self) -> Idea:
        seat = self._seat()
        command = self._improviser.action(self._repository.table, seat)
        if command is None:
            return self._run_the_game()
        post = self._mark() if self._random.random() < 0.2 else ""
        return Idea(seat, command, self._visibility(), self._random.random() < 0.1, post)

    def _run_a_scene(self) -> Idea:
        table = self._repository.table
        players = [each for each in table.record.seats.values() if each.role == "player"]
        if not (players and table.game.options.get("players_run_scenes")):
            options = forum_play.OPTIONS | {"rest_by_real_time": self._random.random() < 0.7}
            return Idea(self._gm, {"type": "set_options", "options": options})
        seat = self._random.choice(players)
        return Idea(seat, forum_play.players_idea(table.game, seat, self._random, self._mark))

    def _use_the_map(self) -> Idea:
        seat = self._random.choice([self._gm, self._gm, self._seat()])
        return Idea(seat, map_command(self._repository.table.game, seat, self._random, self._mark))

    def _run_the_game(self) -> Idea:
        weights = {**dict.fromkeys(self._improviser.own_gm_commands(), 2), **_RUNNING_THE_GAME}
        [tag] = self._random.choices(list(weights), list(weights.values()))
        return Idea(self._gm, self._improviser.command(self._repository.table, self._gm, tag))

    def _adjust(self) -> Idea:
        table, random = self._repository.table, self._random
        character = random.choice(list(table.game.characters.values()))
        command: Json = {"type": "adjust", "character": character.id, "reason": self._mark()}
        if character.effects and random.random() < 0.2:
            command |= {"type": "end_effect", "effect": random.choice(character.effects).id}
        elif character.conditions and random.random() < 0.6:
            command |= {"condition": random.choice(character.conditions), "present": False}
        elif character.pools and random.random() < 0.8:
            key, pool = random.choice(list(character.pools.items()))
            command |= {"pool": key, "value": random.randint(0, pool.max or 6)}
        else:
            command["condition"] = random.choice(
                [*self._repository.plugin.ruleset.conditions, "wet"]
            )
        if random.random() < 0.5:
            command["because"] = self.recent_entry()
        return Idea(self._gm, command, self._visibility())

    def _ask_for_a_roll(self) -> Idea:
        """Ask, or else move an open request on. Players also answer from their menus."""
        table, random = self._repository.table, self._random
        form = self._repository.plugin.view(table.game, self._gm).rules.request_form()
        if form is None:
            return self._talk()
        tag = form.command.tag()
        if table.game.requests and random.random() < 0.6:
            request = random.choice(table.game.requests)
            if random.random() < 0.2:
                return Idea(self._gm, {"type": "close_request", "request": request.entry})
            spend = self._improviser.answers(table, self._gm, tag, map(Ask, form.spends))
            answer = {"character": request.waiting[0], "request": request.entry, "spend": spend}
            return Idea(self._gm, {"type": "answer_request", **answer})
        # Fields that are filled in blindly mostly clash, so few are given.
        needed = (form.asks[0].field, form.difficulty)
        asks = [replace(e, required=True) for e in form.asks if e.field in needed]
        asks += random.sample(form.asks, 1)
        party = [key for key, each in table.game.characters.items() if not each.npc]
        asked = {
            "characters": random.sample(party, min(len(party), random.randint(1, 3))),
            "command": {"type": tag, **self._improviser.answers(table, self._gm, tag, asks)},
            "hide_difficulty": random.random() < 0.5,
        }
        return Idea(self._gm, {"type": "request_roll", **asked})

    def _talk(self) -> Idea:
        contests = [each.id for each in self._repository.table.record.contests]
        dice = self._random.choice(_DICE)
        characters = self._repository.table.game.characters
        listener = self._random.choice([key for key, each in characters.items() if not each.hidden])
        ideas: list[tuple[Seat, Json]] = [
            (self._seat(), {"type": "narrate", "text": self._mark()}),
            (self._seat(), {"type": "whisper", "to": listener, "text": self._mark()}),
            (self._seat(), {"type": "roll_dice", "dice": dice, "label": self._mark()}),
            (
                self._seat(),
                {"type": "contest", "entry": self.recent_entry(), "reason": self._mark()},
            ),
            (self._gm, {"type": "dismiss", "contest": self._random.choice(contests or [1])}),
        ]
        if self._random.random() < 0.2:
            return Idea(self._gm, {"type": "reveal", "entry": self.recent_entry()})
        return Idea(*self._random.choice(ideas), self._visibility())

    def _reveal_seed(self) -> Idea:
        return Idea(self._seat(), {"type": "reveal_seed"})

    def _homebrew(self) -> Idea:
        ruleset, game = self._repository.plugin.ruleset, self._repository.table.game
        command = homebrew_command(ruleset, game, self._random)
        return Idea(self._gm, command) if command else self._run_the_game()

    def _keep_sheets(self) -> Idea:
        plugin, table = self._repository.plugin, self._repository.table
        sent = sheet_command(plugin, table, self._gm, self._random, self._mark)
        return Idea(*sent) if sent else self._run_the_game()

    def _recast(self) -> Idea:
        table, random = self._repository.table, self._random
        model = random.choice(list(table.game.characters.values()))
        name = self._mark()
        added = {"type": "add_character", "character": name, "name": name, "sheet": model.sheet}
        ideas: list[Json] = [
            {**added, "hidden": True},
            {**added, "hidden": True},
            {"type": "set_options", "options": dict(self._some_options())},
            {"type": "edit_character", "character": model.id, "name": f"{model.name} II"},
        ]
        private = table.game.options.get("private_sheets")
        ideas.append({"type": "set_options", "options": {"private_sheets": not private}})
        ideas.append({**added, "character": "extra", "name": "Extra", "npc": True, "copies": 2})
        if model.npc:
            ideas.append({"type": "retire_character", "character": model.id})
        # Players keep their characters, or they would have nothing more to try.
        played = {key for seat in table.record.seats.values() for key in seat.characters}
        for each in table.game.characters.values():
            if not (each.hidden or each.id in played) and random.random() < 0.5:
                ideas.append({"type": "set_npc", "character": each.id, "npc": not each.npc})
        return Idea(self._gm, random.choice(ideas))

    def _keep_house(self) -> Idea:
        table, random = self._repository.table, self._random
        model = random.choice(list(table.game.characters.values()))
        npc = {"name": self._mark(), "summary": self._mark(), "sheet": model.sheet}
        ideas: list[Json] = [
            {"type": "save_npcs", "npcs": [npc]},
            {"type": "rename_table", "name": f"Table {table.seq}"},
            {"type": "archive_table"},
            {"type": "add_link", "seat": self._seat().name},
            *({"type": "remove_npc", "name": each.name} for each in table.record.library.values()),
        ]
        return Idea(self._gm, random.choice(ideas))

    def _some_options(self) -> Iterator[tuple[str, Any]]:
        options = inspect.type_info(self._repository.plugin.ruleset.options_type)
        assert isinstance(options, inspect.StructType)
        for field in options.fields:
            kind = field.type.type if isinstance(field.type, inspect.Metadata) else field.type
            values = kind.values if isinstance(kind, inspect.LiteralType) else ()
            values = (True, False) if isinstance(kind, inspect.BoolType) else values
            if values and self._random.random() < 0.4:
                yield field.name, self._random.choice(values)

    def _amend(self) -> Idea:
        edits = [self._edit() for _ in range(self._random.choice([1, 1, 1, 2, 3]))]
        table, edited = self._repository.table, {each["entry"] for each in edits}
        contests = [each.id for each in table.record.contests if each.entry in edited]
        upholds = contests[:1] if len(contests) > 1 else []  # a lone one is upheld unnamed
        amend = {"type": "amend", "head": table.head, "reason": self._mark(), "edits": edits}
        return Idea(self._gm, amend | {"upholds": upholds})

    def _dispute(self) -> Idea:
        edit = self._edit()
        remedy = {key: value for key, value in edit.items() if key not in ("entry", "command")}
        if "command" in edit:
            remedy["changes"] = edit["command"]
        contest = {"type": "contest", "entry": edit["entry"], "reason": self._mark()}
        ideas = [
            Idea(self._seat(), contest | {"remedy": remedy}, self._visibility()),
            Idea(self._gm, {"type": "show_preview", "edits": [edit]}),
            Idea(self._gm, {"type": "withdraw_preview"}),
        ]
        return self._random.choices(ideas, [2, 3, 1])[0]

    def _edit(self) -> Json:
        random, played = self._random, self._repository.history.played(self.recent_entry())
        edit: Json = {"type": "void", "entry": played.entry.seq}
        rolls = [event for event in played.events if isinstance(event, Rolled)]
        if played.standing.voided:
            return edit | {"type": "restore"}
        if rolls and random.random() < 0.6:
            roll = random.choice(rolls)
            if random.random() < 0.5:
                edit |= {"roll": roll.roll, "character": roll.character or None}
            verdict = {"type": "overrule", "success": random.choice([True, False, False, None])}
            return edit | random.choice([{"type": "reroll"}, verdict])
        if played.entry.intent and random.random() < 0.3:
            command = played.entry.intent.command
            asks = [Ask(key) for key in command if key not in _NOT_CORRECTED]
            table, seat = self._repository.table, played.entry.stamp.sender
            changed = self._improviser.answers(table, seat, command["type"], asks)
            return edit | {"type": "replace", "command": command | changed}
        return edit
