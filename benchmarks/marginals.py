"""All marginals beside pyAgrum: python -m benchmarks.marginals FOLDER

FOLDER holds BIF files from the bnlearn repository. Cold is a new engine, the evidence and every
marginal. Warm is new evidence and every marginal. Reading the file is left out on both sides, and
the peer's time is that of its faster engine.
"""

import argparse
import itertools
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pyagrum

from benchmarks.turns import best_times
from efviz.graphical import MarkovNetwork
from efviz.inference import infer
from efviz.io import read_network

OBSERVED = {"asia": 3, "alarm": 5, "hepar2": 7, "win95pts": 8, "andes": 17, "pigs": 20}
ENGINES = (pyagrum.ShaferShenoyInference, pyagrum.LazyPropagation)


def drawn_evidence(network, names, rng):
    """Observe each name in turn, by a draw from its marginal, so that the whole is possible."""
    evidence = {}
    for name in names:
        p = infer(network, evidence).marginals[name]
        evidence[name] = network.variables[name][rng.choice(len(p), p=p)]
    return evidence


def single_changes(network, evidence):
    """The evidence with one observation changed, for each that can be."""
    for name, state in evidence.items():
        rest = {other: value for other, value in evidence.items() if other != name}
        chances = zip(network.variables[name], infer(network, rest).marginals[name], strict=True)
        if others := [each for each, p in chances if p > 0 and each != state]:
            yield evidence | {name: others[0]}


class Peer:
    def __init__(self, engine, model, evidence):
        self.engine, self.nodes, self.evidence = engine(model), list(model.nodes()), evidence
        self.engine.setEvidence(evidence)

    def marginals(self, evidence):
        for name, state in evidence.items() - self.evidence.items():
            self.engine.chgEvidence(name, state)
        self.evidence = evidence
        self.engine.makeInference()
        return [self.engine.posterior(node) for node in self.nodes]


def cold(network, model, evidence, repeats):
    copies = [MarkovNetwork(network.variables, network.factors) for _ in range(repeats)]
    jobs = [lambda e=e: Peer(e, model, evidence).marginals(evidence) for e in ENGINES]
    mine, *theirs = best_times([lambda: infer(copies.pop(), evidence), *jobs], repeats)
    return mine, min(theirs) / mine


def warm(network, model, cases, repeats):
    """The mean over `cases`, each of which differs from the one before."""
    peers = [Peer(engine, model, cases[-1]) for engine in ENGINES]
    answers = [lambda case: infer(network, case), *(peer.marginals for peer in peers)]
    for answer in answers:
        answer(cases[-1])
    jobs = [lambda answer=answer: [answer(case) for case in cases] for answer in answers]
    mine, *theirs = best_times(jobs, repeats)
    return mine / len(cases), min(theirs) / mine


def largest_gap(network, model, evidence):
    peer, ours = Peer(ENGINES[0], model, evidence), infer(network, evidence).marginals
    theirs = zip(peer.nodes, peer.marginals(evidence), strict=True)
    return max(np.abs(ours[model.variable(i).name()] - p.toarray()).max() for i, p in theirs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    pyagrum.setNumberOfThreads(1)
    print("| Network | Cold | One observation changed | All drawn afresh | Largest gap |")
    print("|---|---|---|---|---|")
    ratios = []
    for name, count in OBSERVED.items():
        path, rng = options.folder / f"{name}.bif", np.random.default_rng(0)
        network, model = read_network(path), pyagrum.loadBN(str(path))
        names = rng.choice(list(network.variables), count, replace=False).tolist()
        draws = [drawn_evidence(network, names, rng) for _ in range(50 if count < 5 else 6)]
        fresh = [case for case, _ in itertools.groupby(draws)]
        there_and_back = [
            case
            for changed in itertools.islice(single_changes(network, fresh[0]), 4)
            for case in (changed, fresh[0])
        ]
        timings = [
            cold(network, model, fresh[0], options.repeats),
            warm(network, model, there_and_back, options.repeats),
            warm(network, model, fresh[:-1] if fresh[0] == fresh[-1] else fresh, options.repeats),
        ]
        ratios.append([ratio for _, ratio in timings])
        cells = " | ".join(f"{ratio:.1f}× ({1000 * mine:.2g} ms)" for mine, ratio in timings)
        print(f"| {name} | {cells} | {largest_gap(network, model, fresh[0]):.0e} |", flush=True)
    means = " | ".join(f"{geometric_mean(column):.1f}×" for column in zip(*ratios, strict=True))
    print(f"| Geometric mean | {means} | |")


if __name__ == "__main__":
    main()
