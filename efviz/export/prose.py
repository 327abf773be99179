"""Markdown as HTML, with each formula drawn as SVG."""

import re
from functools import cache
from html import escape
from xml.etree import ElementTree

import ziamath
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

_EM = 20
"""The size at which formulas are laid out. They are then scaled with the text."""
_LARGER = 1.12
"""The maths font has smaller letters than the text's."""


class _Renderer(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        return formula(body, inline=True)

    def block_math(self, body: str) -> str:
        return f'<span class="display">{formula(body, inline=False)}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


def to_html(markdown: str) -> str:
    """Fold-outs come open, since paper has no click."""
    html = MarkdownWithMath(renderer=_Renderer(escape=False, exclude_anchor_links=True)).render
    return str(html(markdown)).replace("<details>", "<details open>")


@cache
def formula(tex: str, *, inline: bool) -> str:
    # Plain paths, because symbols with ids would clash between the formulas of a page.
    ziamath.config.svg2, ziamath.config.precision = False, 2
    try:
        svg = ziamath.Latex(tex, size=_EM, inline=inline).svgxml()
    except Exception:
        # Its parser has no error type of its own. The source is better than no page.
        return f'<code class="tex">{escape(tex)}</code>'
    _, top, width, height = (float(side) for side in svg.attrib["viewBox"].split())
    wide, high, below = (_LARGER * length / _EM for length in (width, height, top + height))
    svg.attrib |= {"width": f"{wide:.3f}em", "height": f"{high:.3f}em", "role": "img"}
    svg.attrib |= {"style": f"vertical-align: {-below:.3f}em", "aria-label": tex}
    return re.sub(r"\s+", " ", ElementTree.tostring(svg, encoding="unicode"))
