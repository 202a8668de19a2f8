"""Ranked views of a lexicon. Each view is one parameterised DuckDB query on the table `lexicon`."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

from kosac_core.lexicon.model import Lexicon
from kosac_core.lexicon.phrases import phrase_tokens
from kosac_core.lexicon.settings import CONTENT, tag_pattern
from kosac_core.text import normalise
from kosac_core.tokens.display import written_form
from kosac_core.tokens.spelling import CHAR_TAG

# {k} and {o}: an entry's count under this label and under all others. $k_total and $o_total: those columns' sums.
_PRIOR_K = "({k} + freq * $prior)"
_PRIOR_O = "({o} + freq * $prior)"
RANKINGS = {
    "max.prop": '"max.prop"',
    "lower bound": "({k} + 1.920729 - 1.959964 * sqrt({k} * {o} / freq + 0.960365)) / (freq + 3.841459)",
    "log-odds": f"(ln({_PRIOR_K} / ($k_total + ($k_total + $o_total) * $prior - {_PRIOR_K} + 1e-9))"
    f"\n    - ln({_PRIOR_O} / ($o_total + ($k_total + $o_total) * $prior - {_PRIOR_O} + 1e-9)))"
    f"\n    / sqrt(1 / {_PRIOR_K} + 1 / {_PRIOR_O})",
    "G²": "2 * ({k} * ln(greatest({k}, 1) * ($k_total + $o_total) / (freq * $k_total))"
    "\n    + {o} * ln(greatest({o}, 1) * ($k_total + $o_total) / (freq * $o_total)))",
    "weight": "abs(weight)",
}
_PRIOR = 0.02  # the Dirichlet prior is the whole corpus at this strength


@dataclass(frozen=True)
class View:
    """Filters and ranking. Empty `ngrams` or `tags` allow any; `letters` shows runs of letters in place of words."""

    ranking: str = "max.prop"
    ngrams: tuple[int, ...] = ()
    min_freq: int = 0
    min_prop: float = 0.0
    tags: tuple[str, ...] = ()
    search: str = ""
    letters: bool = False

    def beyond(self, opening: "View") -> "View":
        """A search looks past the opening view's filters, but obeys those that the user has set."""
        if not self.search.strip():
            return self
        same = [name for name in ("ngrams", "min_freq", "tags") if getattr(self, name) == getattr(opening, name)]
        return replace(self, **{name: getattr(View, name) for name in same})


def opening_view(lexicon: Lexicon) -> View:
    """Single content words, frequent enough not to be accidents, by a ranking that suits the lexicon."""
    shortest = int(lexicon.keys.sizes[~lexicon.keys.letters].min(initial=5))
    if not lexicon.freq.any():
        return View("weight", (shortest,))
    totals = lexicon.counts.sum(axis=0)
    freq = np.sort(lexicon.freq[(lexicon.keys.sizes == shortest) & ~lexicon.keys.letters])[::-1]
    floor = int(freq[min(2000, len(freq) // 4)]) if len(freq) else 0
    floor = floor if floor < 20 else int(float(f"{floor:.1g}"))
    ranking = "log-odds" if totals.max() > 1.6 * totals.mean() or totals.max() > 2 * totals.min() else "max.prop"
    chosen = lexicon.settings is not None and lexicon.settings.pos_tag not in ("content", "content+ic", "all")
    tags = CONTENT if lexicon.language == "ko" and not chosen else ()
    return View(ranking, (shortest,), floor if ranking == "max.prop" else min(floor, 3), tags=tags)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _literal(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return "'" + value.replace("'", "''") + "'" if isinstance(value, str) else repr(value)


class Browser:
    """Safe to share between threads."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        frame = lexicon.to_frame().assign(weight=lexicon.weight)
        self.table = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata()
        self.totals = lexicon.counts.sum(axis=0)
        self._db = duckdb.connect(config={"threads": 1})
        self._db.from_arrow(self.table).create("lexicon")

    @cached_property
    def opening(self) -> View:
        return opening_view(self.lexicon)

    def query(self, view: View, label: str | None, limit: int, offset: int = 0) -> tuple[str, dict[str, Any]]:
        """The SQL and parameters for one label's entries, or with no label for all entries by frequency."""
        where = [f"{'' if view.letters else 'NOT '}ends_with(entry, '{CHAR_TAG}')"]
        values: dict[str, Any] = {"limit": limit, "offset": offset, "label": label, "prior": _PRIOR}
        filters = {
            "ngrams": (list(view.ngrams), "list_contains($ngrams, ngram)"),
            "min_freq": (view.min_freq, "(freq >= $min_freq OR freq = 0)"),
            "min_prop": (view.min_prop, '"max.prop" >= $min_prop'),
            "tags": (view.tags and not view.letters and tag_pattern(view.tags), "regexp_matches(entry, $tags)"),
            "search": (view.search.strip() and self._search_pattern(view.search), "regexp_matches(entry, $search)"),
        }
        for name, (value, condition) in filters.items():
            if value:
                values[name] = value
                where.append(condition)
        score = "freq"
        if label is not None:
            column = self.lexicon.labels.index(label)
            own = int(self.totals[column])
            values |= {"k_total": max(float(own), 1.0), "o_total": max(float(self.totals.sum() - own), 1.0)}
            where.append(self._leans(view.ranking, label))
            score = RANKINGS[view.ranking]
        first = ", entry = $exact DESC" if view.search.strip() else ""
        values["exact"] = first and " ".join(phrase_tokens([view.search], self.lexicon.tokenizer)[0])
        order = f"{first}, score DESC, freq DESC, entry"[2:]
        sql = f"SELECT *,\n  {score} AS score,\n  count(*) OVER () AS found\nFROM lexicon\nWHERE " + "\n  AND ".join(
            where
        )
        sql += f"\nORDER BY {order}\nLIMIT $limit OFFSET $offset"
        values = {name: values[name] for name in re.findall(r"\$(\w+)", sql)}
        count = _quoted(self.lexicon.count_columns[self.lexicon.labels.index(label)]) if label is not None else ""
        return re.sub(r"\{([ko])\}", lambda found: count if found[1] == "k" else f"(freq - {count})", sql), values

    def _leans(self, ranking: str, label: str) -> str:
        if ranking == "weight" and len(self.lexicon.labels) == 2 and self.lexicon.poles:
            return "weight > 0" if label == "POS" else "weight < 0"
        if ranking in ("max.prop", "weight"):
            return '"max.value" = $label AND "max.prop" > ' + repr(1 / len(self.lexicon.labels))
        return "{k} * $o_total > {o} * $k_total"

    def _search_pattern(self, search: str) -> str:
        """Entries that hold the analysed phrase, or the letters as typed."""
        typed = normalise(search).strip()[:200]
        forms = [token.rpartition("/")[0] or token for token in phrase_tokens([typed], self.lexicon.tokenizer)[0]]
        tag = r"/[A-Z_]+" if self.lexicon.language == "ko" else ""
        escaped = [re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", form) for form in [typed, *forms]]
        phrase = f"|(?:^| ){' '.join(form + tag for form in escaped[1:])}(?: |$)" if forms else ""
        return (f"{escaped[0]}[^ ]*/" if tag and "/" not in typed else f"(?i){escaped[0]}") + phrase

    def entries(self, view: View, label: str | None, limit: int, offset: int = 0) -> tuple[pd.DataFrame, int]:
        """One page of a view, with each entry's reading, and how many entries the whole view has."""
        with self._db.cursor() as cursor:
            frame = cursor.execute(*self.query(view, label, limit, offset)).df()
        found = int(frame.iloc[0, -1]) if len(frame) else 0
        frame = frame.iloc[:, :-1]
        frame.insert(0, "reading", [written_form(entry) for entry in frame["entry"]])
        return frame, found

    def whole_view(self, view: View, labels: list[str]) -> pd.DataFrame:
        return pd.concat([self.entries(view, label, len(self.lexicon))[0] for label in labels], ignore_index=True)

    def sql(self, view: View, label: str, limit: int) -> str:
        """The view's query with its parameters written in, for a person to edit."""
        sql, values = self.query(view, label, limit)
        return re.sub(
            r'"(?:[^"]|"")*"|\$(\w+)', lambda found: _literal(values[found[1]]) if found[1] else found[0], sql
        )

    def term_map(self, view: View, most: int = 2500) -> pd.DataFrame:
        """The view's most frequent entries and its most telling ones, with `lean`, from -1 to 1, to plot them by.

        With POS and NEG, `lean` is the polarity of the counts corrected for skew; otherwise it is `max.prop`.
        """
        telling = replace(view, ranking="log-odds" if self.totals.any() else "weight")
        views = [(telling, label, most // (3 * len(self.lexicon.labels))) for label in self.lexicon.labels]
        with self._db.cursor() as cursor:
            parts = [cursor.execute(*self.query(*each)).df() for each in [*views, (view, None, most * 2 // 3)]]
        ranks = [np.arange(len(part)) + (most if n == len(views) else 0) for n, part in enumerate(parts)]
        frame = pd.concat([part.iloc[:, :-2].assign(rank=rank) for part, rank in zip(parts, ranks, strict=True)])
        frame = frame.sort_values("rank", kind="stable").drop_duplicates("entry").reset_index(drop=True)
        counts = frame[self.lexicon.count_columns].to_numpy()
        shares = counts / np.maximum(self.totals, 1) * self.totals.mean() + 0.5
        lean, label = frame["max.prop"].to_numpy(), np.array(self.lexicon.labels)[shares.argmax(axis=1)]
        if poles := self.lexicon.poles:
            lean = (shares[:, poles[0]] - shares[:, poles[1]]) / shares.sum(axis=1)
            lean = np.where(frame["freq"] > 0, lean, np.tanh(frame["weight"] / 2))
        label = np.where(frame["freq"] > 0, label, frame["max.value"])
        return frame[["entry", "freq"]].assign(reading=frame["entry"].map(written_form), lean=lean, label=label)
