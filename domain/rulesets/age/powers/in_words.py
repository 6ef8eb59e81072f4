"""What a power or a stunt does, as its card says it."""

from collections.abc import Iterator

from holotable.domain.api import Term
from holotable.domain.rulesets.age.model.content import Lasting, Outcomes, Power, Stunt, Trigger

_LASTS = {
    "turn": "until the user's next turn",
    "encounter": "for the encounter",
    "dropped": "until dropped",
}


def power_in_words(power: Power) -> Iterator[Term]:
    attack, weapon = power.attack, power.weapon_attack
    facts = {
        "Targets": str(power.targets or "its user") if power.targets != 1 else "",
        "Range": "" if power.range is None else f"{power.range} spaces",
        "Only if": power.only_if,
        "Moves": power.move and f"{power.move.spaces} spaces {power.move.direction}",
        "Up to": "" if power.most_kg is None else f"{power.most_kg} kg",
        "Attack": attack and f"{attack.damage} damage, against Defense {attack.defense:+}",
        "Weapon attack": weapon and ("half damage" if weapon.half_damage else "full damage"),
    }
    yield from (Term(name, said) for name, said in facts.items() if isinstance(said, str) and said)
    yield from _outcomes(power)


def stunt_in_words(stunt: Stunt) -> str:
    """Its summary, or else its figures."""
    figures = {
        "spaces": stunt.spaces,
        "targets": stunt.extra_targets,
        "to attack": stunt.attack_bonus,
        "damage": stunt.extra_damage,
    }
    said = [f"+{figure} {what}" for what, figure in figures.items() if figure]
    said += ["full damage"] * stunt.full_damage
    said += [f"takes a {stunt.action} action"] * bool(stunt.action)
    said += ["sends the attack " + ("on", "back")[stunt.redirect == "attacker"]] * bool(
        stunt.redirect
    )
    return stunt.summary or "; ".join([*said, *map(_clause, _outcomes(stunt))])


def _outcomes(outcomes: Outcomes) -> Iterator[Term]:
    yield from _instant(outcomes)
    if lasting := outcomes.effect:
        yield Term("Effect", _lasting(lasting))
        for trigger in lasting.triggers:
            done = ", ".join(map(_clause, _instant(trigger)))
            yield Term("Trigger", f"{trigger.in_words()}, on the {trigger.on}: {done}")


def _instant(does: Outcomes | Trigger) -> Iterator[Term]:
    if does.damage is not None:
        yield Term("Damage", f"{does.damage}{', penetrating' * does.penetrating}")
    if does.heal is not None:
        yield Term("Heals", str(does.heal))
    if does.drain is not None:
        yield Term("Drains", str(does.drain))
    if does.conditions:
        yield Term("Leaves", ", ".join(does.conditions))


def _lasting(lasting: Lasting) -> str:
    figures = {
        f"on {' or '.join(map(str.title, lasting.abilities))} tests".replace(
            "  ", " "
        ): lasting.tests,
        "on tests against the bearer": lasting.tests_against,
        "Defense": lasting.defense,
        "armour": lasting.armour,
    }
    said = [
        f"{n:+} {what}" if isinstance(n, int) else f"({n}) {what}"
        for what, n in figures.items()
        if n
    ]
    lasts = f"for {lasting.lasts} min" if isinstance(lasting.lasts, int) else _LASTS[lasting.lasts]
    return ", ".join([*said, *["once"] * lasting.once, f"on the {lasting.on}", lasts])


def _clause(term: Term) -> str:
    return f"{term.source.lower()} {term.value}"
