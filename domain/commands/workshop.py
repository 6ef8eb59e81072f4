"""A table's powers as the GM changes them, and the one pack that holds all her changes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from holotable.domain.packs.as_typed import Reader, id_for
from holotable.domain.packs.difference import Data, pack_between
from holotable.domain.packs.merge import BadPack, add_up, open_pack, read_header
from holotable.domain.packs.problems import Problem, look_alikes, rests_on
from holotable.domain.packs.shapes import Shapes, in_words, powers_in, shapes_of
from holotable.domain.plugin.ruleset import Form, Rules
from holotable.domain.refusal import Refusal
from holotable.domain.state.game import Game, Pack
from holotable.domain.validation import limits
from holotable.domain.validation.fields import Name
from holotable.domain.validation.names import slug, unknown
from holotable.domain.validation.problems import FieldProblem, dotted, find_problems, steps_of

HOMEBREW = "Homebrew"  # the pack's name

_MOST_PROBLEMS = 30  # of one power


class Draft(Form, frozen=True):
    fields: Annotated[dict[str, Any], Meta(description="All of them, as a pack would give them.")]
    power: Annotated[Name | None, Meta(description="The one to change. Left out, it is new.")] = (
        None
    )


class Tried(Struct):
    """A draft, once it has been read and checked."""

    id: str
    name: str
    fields: Data
    problems: list[Problem]  # with paths that start inside the power
    entries: dict[tuple[str, str], str]  # the names that it adds to other tables, by table and id


class Workshop:
    def __init__(self, rules: Rules, game: Game) -> None:
        found = powers_in(rules.content_type, rules.power_form)
        if found is None:
            raise Refusal("no_powers", f"{rules.title} has no powers that a form can write.")
        self.rules, self.game = rules, game
        self.section, self._kind = found
        self.data = add_up(game.packs).data
        self.powers: Mapping[str, Data] = self.data.get(self.section, {})
        self.pack = next((each for each in game.packs if each.name == HOMEBREW), None)

    @cached_property
    def base(self) -> Data:
        """What the other packs add up to."""
        others = add_up([each for each in self.game.packs if each.name != HOMEBREW])
        if others.findings:
            raise BadPack(others.findings)
        return others.data

    @property
    def originals(self) -> Mapping[str, Data]:
        return self.base.get(self.section, {})  # type: ignore[no-any-return]

    def shapes(self, more_powers: Mapping[str, str] | None = None) -> Shapes:
        rules = self.rules
        lists = {"conditions": tuple(rules.conditions), **rules.power_form.lists}
        names = {name: {key: in_words(key) for key in ids} for name, ids in lists.items()}
        names |= {name: _labels(t) for name, t in self.data.items() if isinstance(t, dict)}
        names[self.section] = {**names.get(self.section, {}), **(more_powers or {})}
        return shapes_of(self._kind, rules.power_form, names)

    def find(self, word: str, among: Mapping[str, Data]) -> str:
        """The id of a power that is given by its id or by its name."""
        if word in among:
            return word
        if found := self.named(word, among):
            return found
        raise unknown("power", word, among)

    @staticmethod
    def named(name: str, among: Mapping[str, Data]) -> str | None:
        wanted = _spelling(name)
        return next((k for k, label in _labels(among).items() if _spelling(label) == wanted), None)

    def try_out(self, drafts: Sequence[Draft]) -> list[Tried]:
        """Those that come out with no problems can be saved together, without the others."""
        tried = self._identified(drafts)
        shapes, data = self.shapes({each.id: each.name for each in tried}), self.data
        for each in tried:
            reader = Reader(shapes)
            each.fields = reader.power(each.fields)
            data = self._add_names(each, shapes, data)
            each.problems += self._malformed(each.fields, reader.problems)
        while sound := [each for each in tried if not each.problems]:
            found = self.problems(self.with_drafts(sound))
            if not found:
                break
            self._blame(found, sound, [each for each in tried if each.problems])
        return tried

    def is_as_it_stands(self, tried: Tried) -> bool:
        """Whether a sound draft would change nothing."""
        if tried.id not in self.powers:
            return False
        old, new = (msgspec.convert(e, self._kind) for e in (self.powers[tried.id], tried.fields))
        return old == new

    def with_drafts(self, tried: Sequence[Tried]) -> Data:
        data = self.with_powers({**self.powers, **{each.id: each.fields for each in tried}})
        for (table, key), name in (entry for each in tried for entry in each.entries.items()):
            data[table] = {**data.get(table, {}), key: {"name": name}}
        return data

    def with_powers(self, powers: Mapping[str, Data]) -> Data:
        return {**self.data, self.section: dict(powers)}

    def rules_with(self, data: Data) -> Rules:
        return type(self.rules)(self.rules.options, msgspec.convert(data, self.rules.content_type))

    def problems(self, data: Data) -> list[Problem]:
        if malformed := find_problems(data, self.rules.content_type):
            return [Problem(dotted(each.path), each.message) for each in malformed]
        content = msgspec.convert(data, self.rules.content_type)
        return [*look_alikes(data), *self.rules.problems(content)]

    def owner_of(self, problem: Problem, data: Data) -> str:
        """The name of the entry that a problem is in."""
        table, key, *_ = [*steps_of(problem.path), ""]
        entries = data.get(table)
        return _labels(entries).get(key, key) if isinstance(entries, dict) else in_words(table)

    def pack_for(self, data: Data) -> Pack:
        """The homebrew pack with which the table's packs would add up to `data`."""
        header = {"name": HOMEBREW, "ruleset": self.rules.id}
        if self.pack and (summary := read_header(self.pack.text, HOMEBREW).summary):
            header["summary"] = summary
        if not self.pack and len(self.game.packs) >= limits.PACKS:
            raise Refusal("too_many_packs", f"A table holds {limits.PACKS} packs.")
        return open_pack(pack_between(self.base, data, header), self.rules.id, HOMEBREW)

    def _identified(self, drafts: Sequence[Draft]) -> list[Tried]:
        tried: list[Tried] = []
        names = {key: _spelling(label) for key, label in _labels(self.powers).items()}
        for draft in drafts:
            given = draft.fields.get("name")
            name = given.strip()[: limits.NAME] if isinstance(given, str) else ""
            key = self.find(draft.power, self.powers) if draft.power else None
            key, spelt, problems = key or id_for(name, names, "power"), _spelling(name), []
            twin = name and names.get(key) != spelt and spelt in names.values()
            if twin or any(each.id == key for each in tried):
                problems.append(Problem("name", f"There is already a power called {name}."))
            names[key] = spelt
            tried.append(Tried(key, name, draft.fields, problems, {}))
        return tried

    def _add_names(self, tried: Tried, shapes: Shapes, data: Data) -> Data:
        """A name that is new to its table, such as a discipline's, becomes an entry there."""
        for part in shapes.root.parts:
            name, table = tried.fields.get(part.name), data.get(part.creates, {})
            if not (part.creates and name and isinstance(name, str)):
                continue
            if name not in self.data.get(part.creates, {}):
                key = self.named(name, table) or id_for(name, table, slug(part.name))
                entry = table.get(key, {"name": name[: limits.NAME]})
                tried.fields[part.name], tried.entries[part.creates, key] = key, entry["name"]
                data = {**data, part.creates: {**table, key: entry}}
        return data

    def _malformed(self, fields: Data, unread: Sequence[FieldProblem]) -> Iterator[Problem]:
        paths = {each.path for each in unread}
        others = find_problems(fields, self._kind, _MOST_PROBLEMS)
        for each in (*unread[:_MOST_PROBLEMS], *(e for e in others if e.path not in paths)):
            yield Problem(dotted(each.path), each.message)

    def _blame(self, found: Sequence[Problem], sound: list[Tried], faulty: list[Tried]) -> None:
        data = self.with_drafts(sound)
        by_path = {f"{self.section}.{each.id}": each for each in sound}
        elsewhere = []
        for problem in found:
            table, key, inside = [*problem.path.split(".", 2), "", ""][:3]
            about = rests_on(problem, data)
            missed = next((each for each in faulty if each.id in about), None)
            if owner := by_path.get(f"{table}.{key}"):
                cause = missed and f"It names {missed.name}, which has a problem."
                owner.problems.append(Problem(inside, cause or problem.message))
            else:
                elsewhere.append(problem)
        if len(elsewhere) == len(found):
            for problem in elsewhere[:_MOST_PROBLEMS]:
                said = f"In {self.owner_of(problem, data)}: {problem.message}"
                about = rests_on(problem, data)
                for each in [each for each in sound if each.id in about] or sound:
                    each.problems.append(Problem("", said))


def _spelling(name: str) -> str:
    return slug(name) or name.strip()


def _labels(entries: Mapping[str, Any]) -> dict[str, str]:
    names = {key: each.get("name") for key, each in entries.items() if isinstance(each, dict)}
    return {key: name if isinstance(name, str) else in_words(key) for key, name in names.items()}
