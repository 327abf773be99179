"""The textbook's junction tree: maximal cliques, linked where they overlap most."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from efviz.graphical.elimination import Elimination
from efviz.graphical.graph import Edge, Graph


@dataclass(frozen=True, eq=False)
class CliqueTree:
    cliques: tuple[tuple[int, ...], ...]
    """Each lists its nodes in order."""
    links: tuple[Edge, ...]
    """Pairs of cliques, by position, in the order in which they were chosen."""

    @property
    def graph(self) -> Graph:
        return Graph(len(self.cliques), self.links)

    def separator(self, link: Edge) -> tuple[int, ...]:
        return tuple(node for node in self.cliques[link[0]] if node in self.cliques[link[1]])

    def holders(self, node: int) -> list[int]:
        return [c for c, clique in enumerate(self.cliques) if node in clique]

    def is_unbroken(self, node: int) -> bool:
        """The running intersection property: the cliques that hold `node` are connected."""
        holders = self.holders(node)
        others = set(range(len(self.cliques))).difference(holders)
        return len(self.graph.distances(holders[0], blocked=others)) == len(holders)


def maximal_steps(steps: Sequence[Elimination]) -> list[Elimination]:
    """The steps whose clique is inside no other. They are the filled graph's maximal cliques."""
    return [step for step in steps if not any(step.clique < other.clique for other in steps)]


def clique_tree(steps: Sequence[Elimination]) -> CliqueTree:
    """Kruskal's maximum spanning tree of the overlaps. Unconnected parts stay apart."""
    cliques = [step.clique for step in maximal_steps(steps)]
    pairs = combinations(range(len(cliques)), 2)
    overlaps = {(c, d): len(cliques[c] & cliques[d]) for c, d in pairs}
    part, links = list(range(len(cliques))), []
    for c, d in sorted(overlaps, key=lambda pair: -overlaps[pair]):
        if overlaps[c, d] and part[c] != part[d]:
            links.append((c, d))
            part = [part[c] if each == part[d] else each for each in part]
    return CliqueTree(tuple(tuple(sorted(clique)) for clique in cliques), tuple(links))
