"""How well `neuralkit map` finds known clusters with its default settings.

python benchmarks/cluster_quality.py [SEED]

It prints the adjusted Rand index of each table, which is 1 for the true clusters and about 0 for
random ones. The seed draws the simulated tables afresh.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from cluster_tables import with_clusters, with_idle_gaps, with_telling_zeros, without_clusters
from harness import OUTSIDE_DATA

from neuralkit import datasets
from neuralkit.clustering import adjusted_rand
from neuralkit.io import read_table, write_csv
from neuralkit.mapping import map_table


def published():
    """Yield the bundled tables, and those of Gagolewski's clustering-data-v1 that are at hand."""
    for name in ["iris", "wine", "penguins", "digits"]:
        data = getattr(datasets, f"load_{name}")()
        yield name, (data.X, np.unique(data.labels, return_inverse=True)[1])
    for path in sorted(OUTSIDE_DATA.glob("*/*.data.gz")):
        name = path.name.removesuffix(".data.gz")
        labels = np.loadtxt(path.with_name(f"{name}.labels0.gz"), dtype=int) - 1
        yield name, (np.loadtxt(path), labels)


def groups_of(X, **settings):
    with tempfile.TemporaryDirectory() as folder:
        write_csv(
            path := Path(folder, "table.csv"), [f"x{n}" for n in range(X.shape[1])], X.tolist()
        )
        result = map_table(read_table(path), **settings)
    return result.unit_clusters[result.units], result.unit_segments[result.units]


def score(title, tables):
    print(f"\n{title:50} clusters found/true segments --method kmeans")
    scores = []
    for name, (X, labels) in tables:
        (found, segments), scored = groups_of(X), labels >= 0
        divisions = found, segments, groups_of(X, method="kmeans")[0]
        scores.append([adjusted_rand(labels[scored], each[scored]) for each in divisions])
        counts = f"{len(set(found))}/{len(set(labels[scored]))}"
        print(
            "{:50} {:8.2f} {:>10} {:8.2f} {:15.2f}".format(
                name, scores[-1][0], counts, *scores[-1][1:]
            )
        )
    ours, cut, rival = np.mean(scores, axis=0)
    print(f"{f'Mean of {len(scores)}':50} {ours:8.2f} {cut:19.2f} {rival:15.2f}")


def main(seed=1):
    rng = np.random.default_rng(int(seed))
    score("Published tables", published())
    score("Simulated tables", with_clusters(rng))
    noise = [table for _ in range(5) for table in without_clusters(rng)]
    wrong = [name for name, X in noise if groups_of(X)[0].any()]
    print(f"\nClusters found in {len(wrong)} of {len(noise)} simulated tables without any: {wrong}")
    score(
        "Simulated tables with many zeros", (t for _ in range(5) for t in with_telling_zeros(rng))
    )
    idle = [table for _ in range(20) for table in with_idle_gaps(rng)]
    fooled = Counter(name for name, X in idle if groups_of(X)[0].any())
    print(
        f"\nClusters found in {fooled.total()} of {len(idle)} tables with idle gaps: {dict(fooled)}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
