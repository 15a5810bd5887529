"""Link recommendations on the replay data: the right link, and staying quiet."""

import sys
from pathlib import Path
from statistics import fmean

from benchmarks import harness, replay


def main(argv: list[str]) -> None:
    parser = replay.parser(__doc__)
    parser.add_argument("replay", type=Path, help="the folder with NAME-links.jsonl.gz")
    parser.add_argument("sites", type=Path, help="HTML pages on other subjects")
    options = parser.parse_args(argv)
    harness.install(KITH_MODEL=options.model)
    from community.recommending import recommend

    train, test = replay.split(replay.read(options.replay, "links"))
    community = replay.seed("replay", train)
    replay.learn(community)
    known = {line["url"] for line in train}
    ranks, promoting, right, unanswerable = [], [], [], []
    for line in test:
        found = recommend(replay.member(community, line["member"]), line["query"])
        promoted = [item.link.url for item in found.promoted_links]
        if line["url"] in known:
            ranks.append(replay.reciprocal_rank([i.link.url for i in found.links], line["url"]))
            promoting.append(bool(promoted))
            right.append(line["url"] in promoted)
        else:
            unanswerable.append(bool(promoted))

    by_words = options.model == "none"
    print(f"Links, {'by words alone' if by_words else 'with the model'}: {len(ranks)} queries")
    harness.report("MRR@10", fmean(ranks), 0.42 if by_words else 0.52)
    harness.report("Related queries with a promotion", fmean(promoting), 0.8)
    harness.report("Related queries with the right link promoted", fmean(right), 0.52)
    harness.report("Queries whose link is unknown, with a promotion", fmean(unanswerable))
    newcomer = replay.member(community, "newcomer")
    for kind, queries in replay.unrelated(options.sites).items():
        noisy = [bool(recommend(newcomer, query).promoted_links) for query in queries[1::2]]
        harness.report(f"{len(noisy)} unrelated {kind} with a promotion", fmean(noisy), "<= 0.05")


if __name__ == "__main__":
    main(sys.argv[1:])
