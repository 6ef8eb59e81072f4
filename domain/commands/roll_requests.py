"""The GM asks some of the party for a roll."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar

from msgspec import Meta, json, structs

from holotable.domain.events.roll_requests import RequestClosed, RollRequested
from holotable.domain.plugin.command import Move, Secrecy
from holotable.domain.plugin.hidden_characters import hidden_in_command, still_hidden
from holotable.domain.plugin.request_answer import memory_key, open_request, request_form
from holotable.domain.plugin.request_form import RequestForm
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.roll_request import RollRequest
from holotable.domain.validation import limits
from holotable.domain.validation.decode import to_json_data
from holotable.domain.validation.fields import Characters, Seq
from holotable.domain.validation.names import quoted, slug


class RequestRoll(Move, frozen=True):
    """Ask some of the party for a roll. Each who can make it is prompted, and may spend points."""

    always_public: ClassVar[bool] = True

    characters: Characters
    command: Annotated[dict[str, Any], Meta(extra_json_schema={"format": "request"})]
    hide_difficulty: Annotated[
        bool, Meta(description="Players learn whether they succeed, but not what they needed.")
    ] = False

    def secrecy(self, view: View[Any]) -> Secrecy:
        return "sealed" if self.hide_difficulty else "open"

    def check(self, view: View[Any]) -> Plan:
        form = request_form(view)
        if len(view.game.requests) >= limits.OPEN_REQUESTS:
            raise Refusal("too_many", f"{limits.OPEN_REQUESTS} requests are open. Close one first.")
        unable = self._unable(view, form)
        asked = tuple(each for each in self.characters if each not in unable)
        if not asked:
            raise next(iter(unable.values()))
        shown = _given(form.command_for(asked[0], self.command))
        hidden = {}
        if self.hide_difficulty and form.difficulty in shown:
            hidden[form.difficulty] = shown.pop(form.difficulty)
        elif self.hide_difficulty:
            raise Refusal("missing_input", f"Give the `{form.difficulty}` that is to be hidden.")
        rolled = form.command_for(asked[0], shown)
        subject = form.asks[0].field
        words = _in_words(view, form, {subject: getattr(rolled, subject), **shown})
        label = ", ".join([*words, *(f"hidden {field}" for field in hidden)])

        def resolve(play: Play[Any]) -> None:
            request = RollRequest(play.seq, shown, label, bool(hidden), asked)
            play.emit(RollRequested(request))
            for who, refusal in unable.items():
                text = f"{play.character(who).name} is left out. {refusal.message}"
                play.tell(who, text, {"left_out": refusal.code}, to="controller")
            for secret in _in_words(view, form, hidden):
                play.tell(None, f"Hidden from the players: {secret}.", hidden, to="gm")
            for character in asked if hidden else ():
                play.remember(character, memory_key(request), hidden, secret=True)

        return resolve

    def _unable(self, view: View[Any], form: RequestForm) -> dict[str, Refusal]:
        """Those who could not make the roll, and why. A fault of the request itself is refused."""
        allowed = [ask.field for ask in form.asks]
        if self.command.get("type") != form.command.tag():
            raise Refusal("bad_field", f"The `command` asked for must be a {form.command.tag()}.")
        if stray := [field for field in self.command if field not in ("type", *allowed)]:
            listed = ", ".join(f"`{field}`" for field in allowed)
            raise Refusal("bad_field", f"A request cannot give {quoted(stray[0])}, only {listed}.")
        if not self.characters:
            raise Refusal("missing_input", "Say which `characters` are to roll.")
        unable = {}
        for character in view.characters(self.characters):
            if character.hidden:
                raise still_hidden(character)
            if character.npc:
                raise Refusal("bad_target", f"{character.name} is an NPC, with no player to ask.")
            roll = form.command_for(character.id, self.command)
            if unseen := hidden_in_command(view.game, roll):
                raise still_hidden(unseen)
            try:
                roll.check(view)
            except Refusal as refusal:
                unable[character.id] = refusal
        return unable


class CloseRequest(Move, frozen=True):
    """Stop waiting for a roll, and give the results so far."""

    always_public: ClassVar[bool] = True

    request: Seq

    def check(self, view: View[Any]) -> Plan:
        request = open_request(view.game, self.request)

        def resolve(play: Play[Any]) -> None:
            for character in request.waiting:
                play.remember(character, memory_key(request), None)
            play.emit(RequestClosed(request))

        return resolve


def _given(roll: Move) -> dict[str, Any]:
    # msgspec omits a default by identity, so an equal string might or might not be there.
    usual = {each.name for each in structs.fields(roll) if getattr(roll, each.name) == each.default}
    return {k: v for k, v in to_json_data(roll).items() if k not in ("character", *usual)}


def _title(command: type, field: str) -> str:
    _, schemas = json.schema_components([command])
    return str(schemas[command.__name__]["properties"][field].get("title", field.replace("_", " ")))


def _in_words(view: View[Any], form: RequestForm, fields: Mapping[str, Any]) -> Iterator[str]:
    """Such as "Sneak", "difficulty 12" and "against Vex"."""
    names = {each.id: each.name for each in view.cast() if not each.hidden}
    for ask in form.asks:
        if (value := fields.get(ask.field)) is None:
            continue
        if value is True:
            yield _title(form.command, ask.field).lower()
            continue
        text = str(value)
        if ask.choices is None:
            text = names.get(text, text)
        else:
            text = {slug(key): each for key, each in ask.choices.items()}.get(slug(text), text)
        yield text if ask is form.asks[0] else f"{ask.field.replace('_', ' ')} {text}"
