"""What one entry's proof costs the server, on a log of 2,000 entries and one of 100,000 events.

Run it from the repository's root: python -m benchmarks.proof
"""

from tempfile import TemporaryDirectory
from time import process_time

import msgspec

from benchmarks.campaigns import Campaign
from holotable.server.application.queries.proof import ProofQuery
from holotable.server.storage.open import open_store


def report(campaign: Campaign) -> None:
    """The costliest of an early, a middle and a late roll. All are of one session."""
    campaign.gm("reveal_seed")
    repository, costs = campaign.repository, []
    last, seat = repository.table.seq, repository.table.record.seats["kira"]
    for entry in (20, last // 2, last - 2):
        start = process_time()
        size = len(msgspec.json.encode(ProofQuery(entry).answer(repository, seat)))
        costs.append((process_time() - start, size))
    seconds, size = map(max, zip(*costs, strict=True))
    print(
        f"{last:,} entries, {campaign.events:,} events: "
        f"{seconds * 1000:.0f} ms of CPU, {size // 1024} KiB"
    )


def main() -> None:
    with TemporaryDirectory() as folder, open_store(f"{folder}/proof.db") as store:
        campaign = Campaign.create(store)
        while campaign.repository.table.seq < 2_000:
            campaign.play_until(campaign.events + 100)
        report(campaign)
        campaign.play_until(100_000)
        report(campaign)


if __name__ == "__main__":
    main()
