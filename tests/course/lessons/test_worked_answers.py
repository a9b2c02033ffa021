"""The worked answers quote their numbers as they run. These are their claims in words."""

import pytest

from neuralkit.course.lessons import load_course
from neuralkit.course.lessons.cells import Cells
from neuralkit.course.lessons.parsing import read_sections, things_to_try
from neuralkit.course.lessons.rehearsal import unseen

CLAIMS = {
    (1, 3): "max(slips, key=lambda pair: slips[pair] + slips[pair[::-1]]) in ('EF', 'FE')",
    (2, 4): "(alone.truth_table().outputs == walk.truth_table().outputs).all()",
    (3, 2): "timid.n_epochs_ == judge.n_epochs_",
    (3, 3): "not rival.converged_",
    (5, 4): "(left == W).all()",
    (6, 1): "len(np.unique(muddled.recall(alike), axis=0)) == 1",
    (6, 2): "negatives > 0.9",
    (6, 3): "kept == 26 and repaired < 5",
    (6, 4): "large[1] - large[3] > small[1] - small[3]",
    (8, 1): "groups(labels) == 'ABC DE FG'",
    (8, 2): "'ADE' in groups(stretched.labels_)",
    (9, 1): "groups[9:11] == ['FG', 'ABC']",
    (9, 2): "np.bincount(cut).min() < 100",
    (9, 3): "best.n_clusters == min(table, key=lambda t: t.davies_bouldin).n_clusters == 2",
    (9, 4): "at_four[2.0] < chosen.silhouette < at_four[1.2]",
    (10, 2): "seats[2] != seats[3] == seats[4]",
    (11, 1): "is_twisted(worst) and not is_twisted(rescued)",
    (11, 2): "folded == 0",
    (11, 3): "fit < by_decay['C'][0] and order < 0.05",
    (11, 4): "np.mean(from_middle[idle] < 0.3) > 0.6",
    (12, 1): "tallest[1.2] < 2 < tallest[0.8]",
    (12, 3): "around == 4",
    ("12a", 1): "np.ptp(list(kept.values())) < 0.01",
    (13, 2): "owl != hawk",
    (14, 1): "min(brief) > max(usual)",
    (14, 2): "found[8].count(1) > 1 and found[200].count(2) > 1",
    (14, 3): "apart.count(2) > 3",
    (15, 1): "by_polish >= by_map",
    (15, 2): "len(full.routes) == 4 and full.length > roomy.length",
    (16, 1): "by_count[4] < by_count[8] <= accuracy['D']",
    (16, 2): "np.ptp(list(marks.values())) < 0.06",
    (16, 3): "true[30] < min(true[8], true[120]) and seen[120] < 0.01",
}


@pytest.mark.parametrize(("lesson", "number"), CLAIMS)
def test_the_run_bears_out_what_the_answer_says(lesson, number, taken):
    thing = things_to_try(read_sections(load_course().find(lesson), "en"))[number - 1]
    cells = Cells("en", vars(taken(lesson)))
    with unseen():
        cells.run(thing.cell)
    assert cells.evaluate(CLAIMS[lesson, number])
