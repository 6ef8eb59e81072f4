"""The GM asks for a roll, and each character answers."""

from msgspec.structs import replace

from holotable.domain.events.base import GameEvent
from holotable.domain.state.game import Game
from holotable.domain.state.roll_request import Answer, RollRequest


class RollRequested(GameEvent, frozen=True):
    request: RollRequest

    def evolve(self, game: Game) -> Game:
        return replace(game, requests=(*game.requests, self.request))


class RequestAnswered(GameEvent, frozen=True):
    request: int
    answer: Answer

    def evolve(self, game: Game) -> Game:
        return replace(game, requests=tuple(map(self._applied_to, game.requests)))

    def _applied_to(self, request: RollRequest) -> RollRequest:
        if request.entry != self.request:
            return request
        waiting = tuple(each for each in request.waiting if each != self.answer.character)
        return replace(request, waiting=waiting, answers=(*request.answers, self.answer))


class RequestClosed(GameEvent, frozen=True):
    """It has all the results, so that one card can tell them."""

    request: RollRequest

    def evolve(self, game: Game) -> Game:
        others = tuple(each for each in game.requests if each.entry != self.request.entry)
        return replace(game, requests=others)


AnyRequestEvent = RollRequested | RequestAnswered | RequestClosed
