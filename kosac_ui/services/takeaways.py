"""What a sweep shows, in plain words."""

import pandas as pd

from kosac_core.evaluation import FIGURE_WORDS, text_count
from kosac_core.messages import Message


def _name(row: pd.Series) -> str:
    return f"{row['knob']} = {row['setting']}"


def against_baseline(row: pd.Series) -> list[Message]:
    """A warning if a row of `try_settings` does no better than always answering with the commonest label."""
    facts = {"label": row["majority_label"], "majority": row["majority"], "accuracy": row["accuracy"]}
    if row[row["ranked_by"]] <= row["baseline"]:
        return [Message("Even the best setting does no better than always answering {label}. Add texts.", **facts)]
    if row["accuracy"] <= row["majority"]:
        return [
            Message(
                "The best setting finds the rarer texts at a price: its plain accuracy, {accuracy:.1%}, is no better "
                "than the {majority:.1%} of always answering {label}.",
                **facts,
            )
        ]
    return []


def sample_size(row: pd.Series) -> Message:
    return Message(
        "Tested on {texts}, so a gap under {noise:.1f} points may be chance.",
        texts=text_count(row["rows"]),
        noise=100 * row["margin"],
    )


def takeaways(table: pd.DataFrame) -> list[Message]:
    base = table[table["base"]].iloc[0]
    figure = base["ranked_by"]
    best, words = table.loc[table[figure].idxmax()], Message(FIGURE_WORDS[figure])

    def points(row: pd.Series, name: str) -> float:
        return 100 * (row[name] - base[name])

    said = []
    if figure == "balanced_accuracy":
        said.append(
            Message(
                "{share:.0%} of the test texts are {label}, so settings are ranked by balanced accuracy.",
                share=base["majority"],
                label=base["majority_label"],
            )
        )
    if best[figure] - base[figure] > base["margin"]:
        said.append(
            Message(
                "The highest {figure} is {share:.1%}, with {row}: {gain:.1f} points above the default settings.",
                figure=words,
                row=_name(best),
                share=best[figure],
                gain=points(best, figure),
            )
        )
    else:
        said.append(
            Message(
                "Nothing clearly beats the default settings, whose {figure} is {share:.1%}.",
                figure=words,
                share=base[figure],
            )
        )
    said += against_baseline(best)
    close = table[(table[figure] >= base[figure] - 0.01) & table["best_trade_off"]].nsmallest(1, "entries")
    for _, smallest in close[close["entries"] < 0.8 * base["entries"]].iterrows():
        said.append(
            Message(
                "For a small lexicon, {row} keeps {share:.0%} of the entries, "
                "and {figure} moves by {change:+.1f} points.",
                row=_name(smallest),
                share=smallest["entries"] / base["entries"],
                figure=words,
                change=points(smallest, figure),
            )
        )
    surest = table.loc[table["accuracy_covered"].idxmax()]
    if figure == "accuracy" and points(surest, "coverage") < -1 and points(surest, "accuracy_covered") > 0:
        said.append(
            Message(
                "{row} is the surest when it answers ({right:.1%} right), but is silent on {silent:.1%} of the texts.",
                row=_name(surest),
                right=surest["accuracy_covered"],
                silent=1 - surest["coverage"],
            )
        )
    return [*said, sample_size(base)]
