"""A Ray Data job of your own: a folder of invoices in, Parquet out.

    python pipelines/ray_job.py SCANS RESULTS [--address ADDRESS] [--actors N]

On a cluster, SCANS and RESULTS must be places that every node can reach.
"""

import argparse

from layoutgraph.integrations.ray_data import ExtractBatch, connect
from layoutgraph.reading import SUFFIXES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scans")
    parser.add_argument("results")
    parser.add_argument("--address", default="local")
    parser.add_argument("--actors", type=int, default=1)
    arguments = parser.parse_args()

    with connect(arguments.address, cores=arguments.actors + 1):  # reading and writing need a CPU beside the actors
        import ray

        extensions = [suffix.lstrip(".") for suffix in SUFFIXES]
        files = ray.data.read_binary_files(arguments.scans, include_paths=True, file_extensions=extensions)
        results = files.map_batches(
            ExtractBatch, batch_size=4, num_cpus=1, compute=ray.data.ActorPoolStrategy(size=arguments.actors)
        )
        results.write_parquet(arguments.results)


if __name__ == "__main__":
    main()
