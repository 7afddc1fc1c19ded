"""Run the gauntlet, or a part of it. GAUNTLET_CACHE names the folder that keeps the answers."""

import argparse

from benchmarks.gauntlet import FAMILIES, OPEN, SEEDS, UNSEEN, fill_cache, main

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--families", nargs="+", choices=FAMILIES, metavar="NAME")
    parser.add_argument(
        "--seeds", nargs=2, type=int, default=[SEEDS[0], SEEDS[-1]], metavar=("FIRST", "LAST")
    )
    parser.add_argument("--unseen", action="store_true", help="add the held-out families")
    parser.add_argument("--answers-only", action="store_true", help="fill the cache; fit nothing")
    parser.add_argument("--jobs", type=int, default=1, help="the number of processes")
    args = parser.parse_args()
    families = args.families or list(FAMILIES if args.unseen else OPEN)
    if not args.unseen and UNSEEN.keys() & families:
        parser.error("the held-out families run only with --unseen")
    seeds = range(args.seeds[0], args.seeds[1] + 1)
    if not seeds:
        parser.error("the last seed must not be below the first")
    (fill_cache if args.answers_only else main)(families, seeds, args.jobs)
