"""Self-contained HTML files. Whatever goes through `tag` or `table` stays text."""

import html
from collections.abc import Iterable, Sequence

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from kosac_core.messages import Message

from .language import language, say_plain

_STYLE = """
body { font: 16px/1.55 system-ui, "Malgun Gothic", sans-serif; color: #1c2530; background: #fff; word-break: keep-all;
       overflow-wrap: break-word; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; margin: 0.5rem 0; display: block; overflow-x: auto; }
th, td { padding: 0.25rem 1.2rem 0.25rem 0; text-align: left; border-bottom: 1px solid #dde2e6; }
pre { background: #f3f5f6; padding: 0.8rem; white-space: pre-wrap; }
small { color: #5b6670; }
a { color: #14857e; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); gap: 0 2rem; }
"""


class Markup(str):
    """HTML that has been put together here, and so is not escaped again."""


def tag(name: str, *contents: object, **attributes: str) -> Markup:
    texts = (say_plain(part) if isinstance(part, Message) else part for part in contents)
    inside = "".join(text if isinstance(text, Markup) else html.escape(str(text)) for text in texts)
    opening = "".join(f' {key.rstrip("_")}="{html.escape(value)}"' for key, value in attributes.items())
    return Markup(f"<{name}{opening}>{inside}</{name}>")


def table(head: Sequence[object], rows: Iterable[Sequence[object]]) -> Markup:
    lines = [[tag("th", cell) for cell in head], *([tag("td", cell) for cell in row] for row in rows)]
    return tag("table", *(tag("tr", *line) for line in lines))


def chart(figure: go.Figure) -> Markup:
    """With a button for each of PNG and SVG."""
    drawn = figure.update_layout(template="plotly_white").to_html(
        full_html=False, include_plotlyjs=False, config={"displayModeBar": False, "responsive": True}
    )
    save = "Plotly.downloadImage(this.closest('.chart').querySelector('.js-plotly-plot'), {{format: '{}', scale: 2}})"
    buttons = (tag("button", kind.upper(), onclick=save.format(kind)) for kind in ("png", "svg"))
    return tag("div", Markup(drawn), tag("div", *buttons, class_="save"), class_="chart")


def document(title: object, body: Iterable[str], style: str = "") -> str:
    """`body` is HTML."""
    content = "\n".join(body)
    script = f"<script>{get_plotlyjs()}</script>" if 'class="chart"' in content else ""
    style = _STYLE + ".save { text-align: right; } @media print { .save { display: none; } }" + style
    head = f'<meta charset="utf-8"><meta name="viewport" content="width=device-width">{tag("title", title)}'
    head += f"<style>{style}</style>{script}"
    return f'<!doctype html><html lang="{language()}"><head>{head}</head><body>{content}</body></html>'
