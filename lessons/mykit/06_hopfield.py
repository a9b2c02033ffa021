"""Your own Hopfield memory

For after lessons 5 and 6. Each neuron is a threshold unit, so it builds on
sums, from your perceptron.py. Use NumPy alone, and any design that you like:
the checks look only at how your functions behave.

    neuralkit check hopfield    which milestone you are at, and what is wrong
    neuralkit hint hopfield     a nudge for that milestone
    neuralkit run hopfield      watch your memory mend a letter

A state is n values, each -1 or +1. patterns has a state in each row, and
weights is (n, n). rng is a NumPy generator of random numbers.

1. store(patterns) returns weights under which each pattern is stable. They are
   symmetric, and no neuron is linked to itself.

2. energy(weights, state) returns E = -1/2 Σ_i Σ_j w_ij s_i s_j.

3. recall(weights, probe, rng) lets the neurons change, in any order, until
   none wants to. The energy must never rise. It hands out the probe, and then
   a step after each change, or after each sweep:

       yield {"state": state, "energy": ...}

4. Together, they bring a pattern back from a copy with a tenth of it wrong.
"""

import numpy as np

# So that Python finds mykit, run this file with: neuralkit run hopfield
from mykit import perceptron

# BEGIN SOLUTION


def store(patterns):
    weights = patterns.T @ patterns
    np.fill_diagonal(weights, 0)
    return weights


def energy(weights, state):
    return -(state @ weights @ state) / 2


def recall(weights, probe, rng):
    state = probe.copy()
    yield {"state": state.copy(), "energy": energy(weights, state)}
    changed = True
    while changed:
        changed = False
        for unit in rng.permutation(len(state)):
            field = perceptron.sums(state, weights[unit], 0)
            if field * state[unit] < 0:
                state[unit] = -state[unit]
                changed = True
                yield {"state": state.copy(), "energy": energy(weights, state)}


# END SOLUTION

if __name__ == "__main__":
    from neuralkit.datasets import load_letters
    from neuralkit.terminal import watch

    letters, rng = load_letters("TXL", bipolar=True).X, np.random.default_rng()
    probe = letters[0].copy()
    probe[rng.choice(25, 5, replace=False)] *= -1
    title = _("Your memory, given a T with five wrong pixels")
    watch(recall(store(letters), probe, rng), kind="hopfield", title=title)

# CHECKS
import numpy as np
from neuralkit.course.exercises import Milestone, project


def some_patterns(rng):
    return rng.choice([-1.0, 1.0], (4, 150)), int(rng.integers(1000))


def try_store(kit, patterns, seed):
    return kit.call("store", patterns)


def judge_store(seen, patterns, seed):
    if np.shape(seen) != (150, 150):
        return _(
            "4 patterns of 150 values give weights of shape {found}. Is there a weight for each "
            "pair of neurons?"
        ).format(found=np.shape(seen))
    weights = np.asarray(seen)
    if not np.allclose(weights, weights.T):
        return _("The weights are not symmetric. Does each pair get its link in both directions?")
    if np.abs(np.diag(weights)).max() > 1e-9:
        return _("Each neuron is linked to itself, and so clings to its value. See the diagonal.")
    if not weights.any():
        return _("Every weight is 0. Are they added to, and does an array of integers round them?")
    stable = np.all(patterns @ weights * patterns > 0, axis=1)
    if stable.all():
        return None
    told = _("Only {count} of the 4 patterns are stable.").format(count=stable.sum())
    if stable.any():
        return told + " " + _("Does each one add to the weights, or replace them?")
    return told + " " + _("What sign should the link between two neurons that agree have?")


def a_tangle(rng):
    """Return symmetric weights that store nothing, in quarters so that fields can tie."""
    upper = np.triu(rng.integers(-2, 3, (13, 13)), 1) / 4
    return upper + upper.T, rng.choice([-1.0, 1.0], (30, 13)), int(rng.integers(1000))


def energies(weights, states):
    return -np.sum(states @ weights * states, axis=1) / 2


def try_energy(kit, weights, states, seed):
    return [kit.call("energy", weights, state) for state in states]


def judge_energy(seen, weights, states, seed):
    right = energies(weights, states)
    if np.shape(seen) != right.shape:
        return _("The energy should be one number. Do you add over both i and j?")
    if np.allclose(seen, -right) or np.allclose(seen, -2 * right):
        return _("Your energy is highest where it should be lowest. Look at its sign.")
    if np.allclose(seen, 2 * right) or np.allclose(seen, right / 2):
        return _("The energy is out by a factor of 2. How often does your sum meet each pair?")
    if not np.allclose(seen, right):
        return _("The energy is wrong. Does each weight meet the values at both of its ends?")
    return None


def try_recall(kit, weights, probes, seed):
    def enough(step):  # to see what goes wrong, in a loop that would never end
        return step["number"] > 590

    rng, keys = np.random.default_rng(seed), ["state", "energy"]
    return [
        kit.steps("recall", weights, probe.copy(), rng, keys=keys, until=enough) for probe in probes
    ]


def judge_recall(runs, weights, probes, seed):
    paths = [np.array([np.ravel(step["state"]) for step in steps]) for steps in runs]
    if not all(np.isin(states, [-1, 1]).all() for states in paths):
        return _("A neuron took a value other than -1 or +1. What do you do on a field of 0?")
    for states in paths:
        levels = energies(weights, states)
        for at in np.flatnonzero(np.diff(levels) > 1e-9):
            told = _("The energy rose from {before:g} to {after:g}.")
            if np.sum(states[at] != states[at + 1]) > 1:
                cause = _("Do neurons change all at once? Each must see the turns before its own.")
            else:
                cause = _("Does a neuron take the sign of its field, or the opposite one?")
            return told.format(before=levels[at], after=levels[at + 1]) + " " + cause
    for steps, states, probe in zip(runs, paths, probes, strict=True):
        if not np.array_equal(states[0], probe):
            return _("The first step should be the probe itself. Yield once before any change.")
        if len(steps) > 590:
            return _("It never settles. Does a field of 0 flip a neuron? What ends the loop?")
        if np.any(weights @ states[-1] * states[-1] < 0):
            return _(
                "It stopped while a neuron still wanted to change. One change can upset a neuron "
                "that has had its turn: how many sweeps does it take?"
            )
        if not np.allclose([step["energy"] for step in steps], energies(weights, states)):
            return _('The "energy" of a step is not that of its state. Is it worked out afresh?')
    return None


def try_mending(kit, patterns, seed):
    rng, weights = np.random.default_rng(seed), kit.call("store", patterns)
    endings = []
    for probe in patterns.copy():
        probe[rng.choice(150, 15, replace=False)] *= -1
        endings.append(kit.steps("recall", weights, probe, rng, keys=["state"], most=5000)[-1])
    return [np.ravel(step["state"]) for step in endings]


def judge_mending(seen, patterns, seed):
    if wrong := int(np.sum(seen != patterns)):
        return _(
            "Of 60 spoiled values in 4 patterns, {wrong} are wrong at the end. Does every neuron "
            "get its turn, in a net of any size?"
        ).format(wrong=wrong)
    return None


exercise = project(
    Milestone(
        "Patterns become stable states",
        "store",
        some_patterns,
        try_store,
        judge_store,
        hints=[
            "Hebb's rule: a link grows by 1 for each pattern in which its two neurons agree, and "
            "falls by 1 for each in which they differ (lesson 5).",
            "Add up np.outer(pattern, pattern), and then use np.fill_diagonal(weights, 0).",
        ],
    ),
    Milestone(
        "Every state has an energy",
        "energy",
        a_tangle,
        try_energy,
        judge_energy,
        hints=[
            "weights @ state holds every neuron's field (lesson 6).",
            "The double sum is state @ weights @ state. Halve it, and change its sign.",
        ],
    ),
    Milestone(
        "The energy never rises, and it settles",
        "recall",
        a_tangle,
        try_recall,
        judge_recall,
        hints=[
            "One neuron at a time takes the sign of its field. On a field of 0 it stays as it is.",
            "A neuron's field is perceptron.sums(state, weights[unit], 0). Sweep over all the "
            "neurons, again and again, until a whole sweep changes none.",
        ],
    ),
    Milestone(
        "It mends a spoiled pattern",
        "recall",
        some_patterns,
        try_mending,
        judge_mending,
        hints=[
            "This needs no new code, if store and recall work for any number of neurons.",
            "Look for a size that is typed in, where len(state) should be.",
        ],
    ),
    in_place={"recall": "probe"},
)
