"""What can be wrong with a well-formed AGE pack."""

from collections.abc import Iterator

from holotable.domain.api import Problem, Refusal, formula_problems, quoted, suggestion
from holotable.domain.rulesets.age.model.content import Content, Outcomes, Power, Stunt, Trigger
from holotable.domain.rulesets.age.model.formulas import formula
from holotable.domain.rulesets.age.powers.facts import NAMES
from holotable.domain.rulesets.age.powers.talent import TALENT_IDS


def problems(content: Content) -> Iterator[Problem]:
    for key, power in content.powers.items():
        path = f"powers.{key}"
        if key in TALENT_IDS:
            yield Problem(path, "The Force Sensitive talent uses that id. Choose another.")
        if power.group not in content.groups:
            hint = suggestion(power.group, content.groups)
            yield Problem(f"{path}.group", f"No pack defines {quoted(power.group)}. {hint}")
        yield from _power(path, power)
        for name, stunt in power.stunts.items():
            yield from _stunt(f"{path}.stunts.{name}", stunt, _open_to_stunts(power))
    for name, stunt in content.attack_stunts.items():
        usable = {"extra_targets", "attack_bonus", "extra_damage", "action"}
        yield from _stunt(f"attack_stunts.{name}", stunt, usable)
    for name, stunt in content.test_stunts.items():
        yield from _stunt(f"test_stunts.{name}", stunt, set())


def _power(path: str, power: Power) -> Iterator[Problem]:
    yield from _outcomes(path, power)
    yield from formula_problems(f"{path}.only_if", power.only_if, NAMES)
    yield from _figure(f"{path}.range", power.range)
    if power.move:
        yield from _figure(f"{path}.move.spaces", power.move.spaces)
    if power.attack:
        yield from _figure(f"{path}.attack.damage", power.attack.damage, dice=True)
    if power.attack and power.weapon_attack:
        yield Problem(f"{path}.weapon_attack", "A power has `attack` or `weapon_attack`, not both.")
    if power.action == "interrupt" and (power.attack or power.weapon_attack):
        yield Problem(f"{path}.action", "An interrupt cannot attack. Give it `damage` instead.")
    for field in () if power.targets else ("resist", "move", "attack", "weapon_attack"):
        if getattr(power, field):
            yield Problem(f"{path}.{field}", "It needs a target, and `targets` is 0.")


_NEEDS = {
    "spaces": "a power with `move`",
    "extra_targets": "an attack, or a power that has targets and is no interrupt",
    "attack_bonus": "an attack",
    "extra_damage": "an attack, or a power with `damage`",
    "full_damage": "a `weapon_attack` with `half_damage`",
    "action": "something that takes a major or minor action",
    "redirect": "an interrupt",
}


def _open_to_stunts(power: Power) -> set[str]:
    attacks, interrupt = power.attack or power.weapon_attack, power.action == "interrupt"
    usable = {
        "spaces": power.move,
        "extra_targets": power.targets and not interrupt,
        "attack_bonus": attacks,
        "extra_damage": attacks or power.damage,
        "full_damage": power.weapon_attack and power.weapon_attack.half_damage,
        "action": power.action in ("major", "minor"),
        "redirect": interrupt,
    }
    return {field for field, present in usable.items() if present}


def _stunt(path: str, stunt: Stunt, usable: set[str]) -> Iterator[Problem]:
    yield from _outcomes(path, stunt)
    yield from _figure(f"{path}.extra_damage", stunt.extra_damage, dice=True)
    for field, needs in _NEEDS.items():
        if getattr(stunt, field) and field not in usable:
            yield Problem(f"{path}.{field}", f"It would do nothing here: it needs {needs}.")


def _instant(path: str, outcomes: Outcomes | Trigger) -> Iterator[Problem]:
    yield from _figure(f"{path}.damage", outcomes.damage, dice=True)
    yield from _figure(f"{path}.heal", outcomes.heal, dice=True)
    yield from _figure(f"{path}.drain", outcomes.drain, dice=True)


def _trigger(path: str, trigger: Trigger) -> Iterator[Problem]:
    yield from trigger.problems(path, ("amount", *NAMES))
    yield from _instant(path, trigger)
    if not (trigger.damage or trigger.heal or trigger.drain or trigger.conditions):
        yield Problem(path, "It would do nothing. Give it damage, healing, a drain or a condition.")
    if trigger.on == "attacker" and trigger.occasion != "hit":
        yield Problem(f"{path}.on", "Only the occasion `hit` has an attacker.")


def _outcomes(path: str, outcomes: Outcomes) -> Iterator[Problem]:
    yield from _instant(path, outcomes)
    for n, trigger in enumerate(outcomes.effect.triggers if outcomes.effect else ()):
        yield from _trigger(f"{path}.effect.triggers[{n}]", trigger)
    for field in ("tests", "tests_against", "defense", "armour") if outcomes.effect else ():
        yield from _figure(f"{path}.effect.{field}", getattr(outcomes.effect, field))


def _figure(path: str, written: str | int | None, *, dice: bool = False) -> Iterator[Problem]:
    try:
        if written is not None and formula(written).dice and not dice:
            yield Problem(path, "It may have numbers and abilities, but no dice.")
    except Refusal as refusal:
        yield Problem(path, refusal.message)
