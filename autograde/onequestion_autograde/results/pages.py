"""Turning text into pages that run no script and fetch nothing."""

from functools import cache, lru_cache
from html import escape

import jinja2
import mistune
import nh3
from latex2mathml.converter import convert
from markupsafe import Markup

from onequestion.marking.render import reason_html

LONGEST_MARKDOWN = 10_000  # characters; anything longer is shown as typed
LONGEST_FORMULA = 1_000
MATHML_TAGS = {
    *("math", "mi", "mn", "mo", "mrow", "mtext", "mspace", "mfrac", "msqrt", "mroot", "mstyle"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"),
}
MATHML_ATTRIBUTES = {"display", "displaystyle", "mathvariant", "stretchy", "linethickness", "width"}
# The converter passes markup inside \text{} through, so its output is not to be trusted.
MATHML = nh3.Cleaner(tags=MATHML_TAGS, attributes={"*": MATHML_ATTRIBUTES})


@lru_cache(maxsize=1024)
def formula(latex: str, display: str) -> str:
    if len(latex) <= LONGEST_FORMULA:
        try:
            return MATHML.clean(convert(latex, display=display))
        except Exception:  # the converter's errors share no base class
            pass
    return f"<code>{escape(latex)}</code>"


class Renderer(mistune.HTMLRenderer):
    """Links and pictures become their text, and headings stay below the page's own."""

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return f"[picture: {text}]"

    def heading(self, text: str, level: int, **attrs: object) -> str:
        return f"<p><strong>{text}</strong></p>"

    def inline_math(self, text: str) -> str:
        return formula(text, "inline")

    def block_math(self, text: str) -> str:
        return formula(text, "block")


@cache
def _parser() -> mistune.Markdown:
    return mistune.create_markdown(renderer=Renderer(escape=True), plugins=["math", "table"])


def markdown(text: str) -> Markup:
    if len(text) > LONGEST_MARKDOWN:
        return Markup("<pre>{}</pre>").format(text)
    return Markup(_parser()(text))


@lru_cache(maxsize=256)
def reason(text: str) -> Markup:
    return Markup(reason_html(text))


def figure(value: float) -> str:
    """A score with at most two decimals and no trailing zeros."""
    return f"{value + 0.0:.2f}".rstrip("0").rstrip(".")


def counted(count: float, noun: str) -> str:
    return f"{figure(count)} {noun}{'' if count == 1 else 's'}"


@cache
def template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(markdown=markdown, reason=reason, figure=figure, counted=counted)
    return environment.get_template(name)
