"""Who to ask, on the replay data."""

import sys
from pathlib import Path
from statistics import fmean

from benchmarks import harness, replay


def main(argv: list[str]) -> None:
    parser = replay.parser(__doc__)
    parser.add_argument("replay", type=Path, help="the folder with the activity and experts files")
    options = parser.parse_args(argv)
    harness.install(KITH_MODEL=options.model)
    from community.recommending import recommend

    _, test = replay.split(replay.read(options.replay, "experts"))
    activity = [
        line for line in replay.read(options.replay, "activity") if line["t"] < test[0]["t"]
    ]
    community = replay.seed("replay", activity)
    replay.learn(community)
    active = {line["member"] for line in activity}
    ranks = []
    for line in test:
        if line["expert"] in active:
            found = recommend(replay.member(community, line["member"]), line["query"])
            names = [person.membership.name for person in found.people]
            ranks.append(replay.reciprocal_rank(names, line["expert"]))

    how = "by words alone" if options.model == "none" else "with the model"
    harness.report(f"People, {how}: MRR@10 over {len(ranks)} queries", fmean(ranks), 0.16)


if __name__ == "__main__":
    main(sys.argv[1:])
