"""Making a roll that the GM has asked for."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.events.roll_requests import RequestAnswered, RequestClosed
from holotable.domain.events.story import Rolled
from holotable.domain.plugin.command import Action, Command
from holotable.domain.plugin.request_form import RequestForm
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.ui import Odds
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.character import Character
from holotable.domain.state.game import Game
from holotable.domain.state.roll_request import Answer, RollRequest
from holotable.domain.validation.decode import to_json_data
from holotable.domain.validation.fields import Seq
from holotable.domain.validation.names import quoted, slug


class AnswerRequest(Action, frozen=True):
    """Make the roll that the GM has asked for."""

    always_public: ClassVar[bool] = True

    request: Seq
    spend: Annotated[dict[str, Any], Meta(extra_json_schema={"format": "spend"})] = {}

    @property
    def identity(self) -> tuple[object, ...]:
        return *super().identity, self.request

    def check(self, view: View[Any]) -> Plan:
        request = self._request(view)
        known = self._roll(view, request).check(view)

        def resolve(play: Play[Any]) -> None:
            plan = known
            if request.hidden:
                hidden = _hidden_fields(play.character(self.character), request)
                plan = self._roll(view, request, hidden).check(view)
                play.difficulty_is_hidden = True
            plan(play)
            self._record(play, request)

        return resolve

    def odds(self, view: View[Any]) -> Odds | None:
        request = self._request(view)
        if request.hidden and view.seat.is_gm:
            hidden = _hidden_fields(view.character(self.character), request)
            return self._roll(view, request, hidden).odds(view)
        odds = self._roll(view, request).odds(view)
        if not (odds and request.hidden):
            return odds
        rolls = tuple(replace(each, target=None, success=None) for each in odds.rolls)
        return Odds(None, rolls, note="The GM keeps the difficulty hidden.", cost=odds.cost)

    def _request(self, view: View[Any]) -> RollRequest:
        character, request = view.character(self.character), open_request(view.game, self.request)
        if character.id not in request.waiting:
            raise Refusal("not_asked", f"Entry {self.request} is not waiting for {character.name}.")
        return request

    def _roll(self, view: View[Any], request: RollRequest, *hidden: Mapping[str, Any]) -> Action:
        form = request_form(view)
        if stray := [field for field in self.spend if field not in form.spends]:
            raise Refusal("bad_field", f"{quoted(stray[0])} cannot be spent on this roll.")
        return form.command_for(self.character, request.command, self.spend, *hidden)

    def _record(self, play: Play[Any], request: RollRequest) -> None:
        events = (each.event for each in play.heard)
        roll = next(e for e in events if isinstance(e, Rolled) and e.character == self.character)
        answer = Answer(self.character, play.seq, roll.total, roll.success)
        play.remember(self.character, memory_key(request), None)
        play.emit(RequestAnswered(request.entry, answer))
        if not (now := open_request(play.game, request.entry)).waiting:
            play.emit(RequestClosed(now))


def as_answer(command: Command, view: View[Any]) -> Command:
    """A roll that is just what its character was asked for answers that request."""
    form: RequestForm | None = view.rules.request_form() if view.game.requests else None
    if not (form and isinstance(command, form.command)):
        return command
    sent = to_json_data(command)
    character = sent.pop("character")
    spend = {field: sent.pop(field) for field in form.spends if field in sent}
    for request in view.game.requests:
        if character in request.waiting and _loosely(sent) == _loosely(request.command):
            return AnswerRequest(character, request.entry, spend)
    return command


def request_form(view: View[Any]) -> RequestForm:
    form: RequestForm | None = view.rules.request_form()
    if form is None:
        raise Refusal("not_allowed", f"{view.rules.title} has no roll for the GM to ask for.")
    return form


def open_request(game: Game, entry: int) -> RollRequest:
    for request in game.requests:
        if request.entry == entry:
            return request
    raise Refusal("not_asked", f"Entry {entry} is not an open request for a roll.")


def memory_key(request: RollRequest) -> str:
    return f"request:{request.entry}"


def _hidden_fields(character: Character, request: RollRequest) -> dict[str, Any]:
    return character.recall(memory_key(request), dict[str, Any]) or {}


def _loosely(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Names, however they are spelt. Numbers and bonuses keep their signs."""
    return {
        key: slug(value) if isinstance(value, str) and value[:1].isalpha() else value
        for key, value in fields.items()
    }
