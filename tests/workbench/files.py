"""Files for the workbench's tests."""

from itertools import product

import numpy as np

AWKWARD_NAMES = ["$a_1$ and $\\frac", "<b>x</b>", "=1+1", "身高", "وزن", "a long name " * 6 + "end"]


def table(names, rows):
    """With semicolons and decimal commas."""
    lines = (";".join(f"{value:.10g}".replace(".", ",") for value in row) for row in rows)
    return "\n".join([";".join(names), *lines]).encode()


def chain(m, d):
    """Each column depends on the one before it."""
    x = np.random.default_rng(0).normal(size=(m, d))
    for j in range(1, d):
        x[:, j] += 0.6 * x[:, j - 1]
    return x


def bayes_net(size):
    """BIF with long names, three states each, and up to two parents among the last few nodes."""
    random, states = np.random.default_rng(0), ("LOW", "NORMAL", "HIGH")
    names = [f"PRESSURE_{i:02}" for i in range(size)]
    lines = [f"variable {name} {{ type discrete [3] {{ LOW, NORMAL, HIGH }}; }}" for name in names]
    for i, name in enumerate(names):
        parents = random.permutation(names[max(i - 5, 0) : i])[: 1 + (i % 3 == 0)].tolist()
        lines.append(f"probability ({name}{' | ' * bool(i)}{', '.join(parents)}) {{")
        for case in product(states, repeat=len(parents)):
            row = ", ".join(map(repr, random.dirichlet([1, 1, 1]).tolist()))
            lines.append(f"({', '.join(case)}) {row};" if case else f"table {row};")
        lines.append("}")
    return "\n".join(["network test {}", *lines]).encode()
