"""Scoundrels, a whole game for Holotable in one file.

Roll a d6 for each rank in an approach, plus one, and keep the highest. A 6 is clean, a 4 or 5 works
but draws Heat, and less fails. Nerve pays for tricks, and for more dice after seeing the roll.
"""

from collections.abc import Iterator
from importlib.resources import files
from typing import Annotated, Literal, get_args

from msgspec import Meta

from holotable.domain import api
from holotable.domain.api import Ask, Character, Choice, Dice, Odds, Play, Pool, Refusal, Term, View

Approach = Literal["charm", "grit", "piloting", "sneaking"]
Rank = Annotated[int, Meta(ge=0, le=6)]

SUCCESS = 4
CLEAN = 6
MOST_PUSHES = 3


class Sheet(api.Form, frozen=True):
    ranks: dict[Approach, Rank] = {}
    nerve: Annotated[api.Amount, Meta(description="Nerve when rested.")] = 6


class Options(api.BaseOptions, frozen=True):
    push_cost: Annotated[int, Meta(ge=1, le=9, description="Nerve for one more die.")] = 2


class Trick(api.Form, frozen=True):
    name: api.Name
    approach: Approach
    dice: Rank = 1
    cost: Rank = 1
    summary: api.Note = ""


class Content(api.Form, frozen=True):
    tricks: dict[api.Slug, Trick] = {}


def require_nerve(character: Character, cost: int) -> None:
    if character.pools["nerve"].value < cost:
        raise Refusal("not_enough_points", f"{character.name} needs {cost} Nerve for that.")


class Push(api.Addition, frozen=True):
    """Spend Nerve to add one more die to a roll that you have seen."""

    def check(self, view: View["Scoundrels"]) -> None:
        require_nerve(view.character(self.character), view.rules.options.push_cost)


class Roll(api.Action, frozen=True):
    """Try something risky, perhaps with a trick."""

    approach: Approach = "grit"
    trick: Annotated[api.Name | None, Meta(description="It costs Nerve, and adds dice.")] = None

    def check(self, view: View["Scoundrels"]) -> api.Plan:
        who, label, push_cost = self.character, self.approach.title(), view.rules.options.push_cost
        trick, dice = self._pool(view)

        def resolve(play: Play["Scoundrels"]) -> None:
            if trick:
                play.spend(who, "nerve", trick.cost, trick.name)
            # An amendment may have left her short of what she had when she pushed.
            most = min(MOST_PUSHES, play.character(who).pools["nerve"].value // push_cost)
            pushes = min(len(play.additions(Push, who)), most)
            play.spend(who, "nerve", pushes * push_cost, "Pushed a roll")
            thrown = play.throw(who, "roll", Dice(sum(dice.values())), Dice(pushes, kind="push"))
            best = max(thrown.faces)
            terms = [Term(source, f"{n}d") for source, n in {**dice, "Pushed": pushes}.items() if n]
            rolled = play.rolled(
                thrown, label, total=best, target=SUCCESS, success=best >= SUCCESS, terms=terms
            )
            if rolled.success and best < CLEAN:  # the GM may have overruled the dice
                play.change(who, "heat", 1, "Someone noticed")
            if pushes < most:
                play.offer(Push(who, play.seq), f"Push the {label} roll")

        return resolve

    def odds(self, view: View["Scoundrels"]) -> Odds:
        number = sum(self._pool(view)[1].values())
        chance = 1 - ((SUCCESS - 1) / 6) ** number
        return Odds(chance, (api.RollOdds(self.approach.title(), f"{number}d6", SUCCESS, chance),))

    def _pool(self, view: View["Scoundrels"]) -> tuple[Trick | None, dict[str, int]]:
        character = view.character(self.character)
        dice = {"Luck": 1, "Ranks": view.rules.sheet(character).ranks.get(self.approach, 0)}
        if self.trick is None:
            return None, dice
        trick = api.look_up("trick", self.trick, view.rules.tricks_for(self.approach))
        require_nerve(character, trick.cost)
        return trick, {**dice, "Trick": trick.dice}


class Scoundrels(api.Ruleset[Sheet, Options, Content]):
    """Dice pools for smugglers: keep the highest die, and push your luck while Nerve lasts."""

    id = "scoundrels"
    title = "Scoundrels"
    sheet_type = Sheet
    options_type = Options
    content_type = Content
    commands = (Roll, Push)
    starter_packs = (files(__package__).joinpath("tricks.toml").read_text("utf-8"),)
    demo = files(__package__).joinpath("demo.session").read_text("utf-8")

    def tricks_for(self, approach: str) -> dict[str, Trick]:
        return {key: each for key, each in self.content.tricks.items() if each.approach == approach}

    def pools(self, sheet: Sheet) -> dict[str, Pool]:
        return {"nerve": Pool(sheet.nerve, max=sheet.nerve), "heat": Pool(0)}

    def choices(self, view: View["Scoundrels"], character: Character) -> Iterator[Choice]:
        for approach in get_args(Approach):
            tricks = {key: each.name for key, each in self.tricks_for(approach).items()}
            asks = (Ask("trick", choices=tricks),) if tricks else ()
            yield Choice(approach.title(), "Approaches", Roll(character.id, approach), asks)

    def stats(self, view: View["Scoundrels"], character: Character) -> Iterator[api.Stat]:
        for approach, rank in self.sheet(character).ranks.items():
            yield api.Stat("Approaches", approach.title(), f"{rank + 1}d6")

    def powers(self) -> Iterator[api.PowerInfo]:
        for key, trick in self.content.tricks.items():
            facts = (Term("Nerve", str(trick.cost)), Term("Dice", f"+{trick.dice}"))
            yield api.PowerInfo(key, trick.name, trick.approach.title(), trick.summary, facts)

    def on_time(
        self, play: Play["Scoundrels"], character: str, seconds: int, cause: api.PassTime | None
    ) -> None:
        """Each hour on her clock restores a point of Nerve, and cools a point of Heat."""
        clock = play.character(character).clock
        hours = clock // 3600 - (clock - seconds) // 3600
        play.change(character, "nerve", hours, "Lying low")
        play.change(character, "heat", -hours, "Lying low")
