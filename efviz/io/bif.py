"""The syntax of BIF, the interchange format for Bayesian networks, in its several dialects."""

import re

from efviz.graphical.network import MarkovNetwork
from efviz.io.bif_tables import Block, Entry, Variable, assemble
from efviz.io.tokens import Tokens

KEYWORDS = ("network", "variable", "probability")
WORDS = re.compile(
    r"""
      //.*
    | /\*(?s:.*?)\*/
    | (?P<word>
          /\*(?s:.*)  # A comment that is never closed, taken whole so that it is read only once.
        | "[^"\n]*"
        | [{}()\[\]|,;"]
        | (?: [^\s{}()\[\]|,;"/] | /(?![/*]) )++
      )
    """,
    re.VERBOSE,
)

_MARKS = frozenset('{}()[]|,;"')


def parse_network(text: str) -> MarkovNetwork:
    tokens = Tokens(text, WORDS)
    variables: dict[str, Variable] = {}
    blocks = []
    while tokens.next:
        match tokens.take(""):
            case "network":
                _skip_network(tokens)
            case "variable":
                name = _name(tokens, "the name of a variable")
                if name in variables:
                    raise tokens.error(f"The variable {name!r} is declared twice.")
                variables[name] = Variable(tokens.position, _states(tokens, name))
            case "probability":
                blocks.append(_block(tokens))
            case word:
                raise tokens.unexpected("'network', 'variable' or 'probability'", word)
        tokens.skip(";")
    return assemble(variables, blocks, tokens)


def _skip_network(tokens: Tokens) -> None:
    while tokens.next not in _MARKS:
        tokens.take("'{'")
    tokens.expect("{")
    while not tokens.skip("}"):
        tokens.expect("property")
        _skip_property(tokens)


def _skip_property(tokens: Tokens) -> None:
    """Free text up to a semicolon, which some writers leave out before the closing brace."""
    depth = 0
    while (depth or tokens.next != "}") and (word := tokens.take("';'")) != ";":
        depth += (word == "{") - (word == "}")


def _states(tokens: Tokens, name: str) -> dict[str, int]:
    tokens.expect("{")
    states: dict[str, int] = {}
    while not tokens.skip("}"):
        if tokens.skip("property"):
            _skip_property(tokens)
            continue
        tokens.expect("type")
        if states:
            raise tokens.error(f"The variable {name!r} has two types.")
        tokens.expect("discrete")
        tokens.expect("[")
        count = tokens.whole(f"the number of states of {name!r}", at_least=1)
        tokens.expect("]")
        tokens.expect("{")
        listed = _names(tokens, f"a state of {name!r}", "}")
        states = {state: position for position, state in enumerate(listed)}
        if len(states) != len(listed):
            raise tokens.error(f"The variable {name!r} lists a state twice.")
        if len(states) != count:
            raise tokens.error(f"{name!r} should have {count} states, but lists {len(states)}.")
        tokens.skip(";")
    if not states:
        raise tokens.error(f"The variable {name!r} has no 'type discrete' line.")
    return states


def _block(tokens: Tokens) -> Block:
    position = tokens.position
    tokens.expect("(")
    child = _name(tokens, "the name of a variable")
    if not tokens.skip("|"):
        tokens.skip(",")
    block = Block(position, child, _names(tokens, f"a parent of {child!r}", ")"), [])
    tokens.expect("{")
    while not tokens.skip("}"):
        word = tokens.take("'}'")
        position = tokens.position
        if word == "property":
            _skip_property(tokens)
        elif word in ("table", "default", "("):
            labels = _names(tokens, "a state of a parent", ")") if word == "(" else []
            block.entries.append(Entry(position, word, labels, _numbers(tokens, child)))
        else:
            raise tokens.unexpected(f"'table', 'default' or a row for {child!r}", word)
    return block


def _numbers(tokens: Tokens, child: str) -> list[float]:
    numbers, wanted = [], f"a probability of {child!r}"
    while not tokens.skip(";") and tokens.next != "}":
        numbers.append(tokens.weight(wanted))
        tokens.skip(",")
    return numbers


def _names(tokens: Tokens, wanted: str, closing: str) -> list[str]:
    names = []
    while not tokens.skip(closing):
        names.append(_name(tokens, f"{wanted} or {closing!r}"))
        tokens.skip(",")
    return names


def _name(tokens: Tokens, wanted: str) -> str:
    word = tokens.take(wanted)
    if word in _MARKS or word.startswith("/*"):
        raise tokens.unexpected(wanted, word)
    return word.strip('"')
