"""A clock that moves only when a test moves it."""

from datetime import UTC, datetime

from holotable.server.application.environment import SeededEnvironment


class StillEnvironment(SeededEnvironment):
    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.time = datetime(2030, 1, 1, tzinfo=UTC)

    def now(self) -> str:
        return self.time.strftime("%Y-%m-%dT%H:%M:%SZ")
