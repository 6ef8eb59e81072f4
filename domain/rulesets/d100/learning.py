"""Learning a discipline: three successes with its powers, at most one in a session."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.api import (
    Action,
    Character,
    CharacterId,
    Game,
    Name,
    Plan,
    Play,
    PoolClosed,
    PoolOpened,
    Refusal,
    View,
    choose,
)
from holotable.domain.rulesets.d100.content import Power
from holotable.domain.rulesets.d100.defeat import require_conscious

if TYPE_CHECKING:
    from holotable.domain.rulesets.d100.ruleset import D100

COST_FACTOR = 2
_SUCCESSES = 3
_TRAINING_ATTEMPTS = 3
_ORDINARY_ATTEMPTS = 1


class _Study(Struct, frozen=True):
    """One session's work on one discipline."""

    training: bool = False
    attempts: int = 0
    succeeded: bool = False


class Train(Action, frozen=True):
    """Make this a training session for a discipline, with a teacher or a holocron.

    The first one begins the learning. An attempt is then an ordinary use of one of its powers.
    """

    discipline: Name
    teacher: CharacterId | None = None
    holocron: bool = False

    def permit(self, view: View[D100]) -> None:
        super().permit(view)
        if view.seat.is_gm:
            return
        if self.teacher and not (teacher := view.character(self.teacher)).sheet_is_public:
            raise Refusal("not_allowed", f"Only the GM can have {teacher.name} teach.")
        student = view.character(self.character)
        if self.holocron and self._key(view) not in view.rules.sheet(student).holocrons:
            raise Refusal("no_holocron", f"{student.name} has no holocron on that discipline.")

    def check(self, view: View[D100]) -> Plan:
        student, key = view.character(self.character), self._key(view)
        require_conscious(student)
        name = view.rules.content.disciplines[key].name
        if key in view.rules.sheet(student).disciplines:
            raise Refusal("already_learned", f"{student.name} already knows {name}.")
        study = _study(view.rules, view.game, student, key)
        if study.training:
            raise Refusal("no_change", f"{student.name} is already training in {name}.")
        source = self._source(view, student, key)

        def resolve(play: Play[D100]) -> None:
            play.tell(student.id, f"{student.name} trains in {name} with {source}.")
            if progress_pool(key) not in student.pools:
                why = f"Began to learn {name}"
                play.emit(PoolOpened(student.id, progress_pool(key), 0, _SUCCESSES, why=why))
            _keep(play, student.id, key, replace(study, training=True))

        return resolve

    def _key(self, view: View[D100]) -> str:
        return choose("discipline", self.discipline, view.rules.content.disciplines)

    def _source(self, view: View[D100], student: Character, key: str) -> str:
        if self.teacher is None:
            if not self.holocron:
                raise Refusal("missing_input", "Training needs a `teacher` or a `holocron`.")
            return "a holocron"
        teacher = view.character(self.teacher)
        require_conscious(teacher)
        if teacher.scene != student.scene:
            raise Refusal("other_scene", f"{teacher.name} is not in {student.name}'s scene.")
        # Others teach on the GM's word, since a refusal would tell the table about their sheets.
        if teacher.sheet_is_public and key not in view.rules.sheet(teacher).disciplines:
            raise Refusal("bad_teacher", f"{teacher.name} does not know that discipline.")
        return teacher.name


def progress_pool(discipline: str) -> str:
    return f"learning_{discipline}"


def require_attempt(view: View[D100], student: Character, power: Power) -> None:
    """Refuse a power of an unlearned discipline, unless she may attempt it now."""
    name = view.rules.content.disciplines[power.discipline].name
    if progress_pool(power.discipline) not in student.pools:
        raise Refusal(
            "not_learned",
            f"{student.name} has not learned {name}, and must first train with a teacher or "
            "a holocron.",
        )
    tier = view.rules.sheet(student).tier
    if tier is not None and power.tier > tier:
        raise Refusal(
            "tier_too_high",
            f"{power.name} is tier {power.tier}. Until {name} is learned, {student.name} can "
            f"try up to tier {tier}.",
        )
    study = _study(view.rules, view.game, student, power.discipline)
    period = view.rules.options.rp_session
    if study.succeeded:
        raise Refusal("no_attempts", f"{student.name} has had this {period}'s success in {name}.")
    if study.attempts >= (_TRAINING_ATTEMPTS if study.training else _ORDINARY_ATTEMPTS):
        raise Refusal("no_attempts", f"{student.name} has no attempt at {name} left this {period}.")


def record_attempt(play: Play[D100], student: str, discipline: str, success: bool) -> None:
    study = _study(play.rules, play.game, play.character(student), discipline)
    _keep(play, student, discipline, _Study(study.training, study.attempts + 1, success))
    if success:
        play.change(student, progress_pool(discipline), 1, "A successful attempt")
        graduate(play, student)


def graduate(play: Play[D100], student: str) -> None:
    """Close the study of each discipline that has its three successes, or is known already."""
    for key, discipline in play.rules.content.disciplines.items():
        character = play.character(student)
        progress, sheet = character.pools.get(progress_pool(key)), play.rules.sheet(character)
        if progress is None or (progress.value < _SUCCESSES and key not in sheet.disciplines):
            continue
        why = f"Learned {discipline.name}"
        if key not in sheet.disciplines:
            play.set_sheet(student, replace(sheet, disciplines=(*sheet.disciplines, key)), why)
        play.emit(PoolClosed(student, progress_pool(key), why=why))
        play.remember(student, progress_pool(key), None)


def _session(rules: D100, game: Game, student: Character) -> str:
    if rules.options.rp_session == "scene":
        return f"scene {game.scenes[student.scene].opened}"
    return f"session {game.session}"


def _studies(student: Character, discipline: str) -> dict[str, _Study]:
    return student.recall(progress_pool(discipline), dict[str, _Study]) or {}


def _study(rules: D100, game: Game, student: Character, discipline: str) -> _Study:
    return _studies(student, discipline).get(_session(rules, game, student), _Study())


def _keep(play: Play[D100], student_id: str, discipline: str, study: _Study) -> None:
    # She may come back to a scene that is still open, so its tally is kept too.
    student = play.character(student_id)
    live = {f"scene {scene.opened}" for scene in play.game.scenes.values()}
    studies = {key: each for key, each in _studies(student, discipline).items() if key in live}
    studies[_session(play.rules, play.game, student)] = study
    # Her player may always count her attempts, and a success shows on her sheet.
    play.remember(student_id, progress_pool(discipline), studies, blind=False)
