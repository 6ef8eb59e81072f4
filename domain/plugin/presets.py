"""Ways of playing, each with the options that suit it."""

from typing import Any

from msgspec import Struct

from holotable.domain.plugin.ruleset import Rules


class Preset(Struct, frozen=True):
    name: str
    summary: str
    options: dict[str, Any]  # those that differ from the game's defaults


def presets(ruleset: type[Rules]) -> tuple[Preset, ...]:
    by_post = {
        "players_run_scenes": True,
        "turn_wait_hours": 48,
        "players_rest": True,
        "rest_by_real_time": True,
        "private_sheets": True,
    }
    return (
        Preset("Live evening", "The GM runs scenes, turns and time. Sheets are open.", {}),
        Preset(
            "Forum game",
            "Players run their own scenes and fights, and rest as real time passes. "
            "A turn can be skipped after two days. Sheets are private.",
            {**by_post, **ruleset.forum_options},
        ),
    )
