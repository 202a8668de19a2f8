"""What a sweep shows, in plain words."""

import pandas as pd

from kosac_core.messages import Message
from kosac_core.stats import wilson


def takeaways(table: pd.DataFrame) -> list[Message]:
    base, best = table[table["base"]].iloc[0], table.loc[table["accuracy"].idxmax()]
    low, high = wilson(base["accuracy"] * base["rows"], base["rows"])
    noise = (high - low) / 2

    def name(row: pd.Series) -> str:
        return f"{row['knob']} = {row['setting']}"

    def points(row: pd.Series, figure: str) -> float:
        return 100 * (row[figure] - base[figure])

    if best["accuracy"] - base["accuracy"] > noise:
        said = [
            Message(
                "The most accurate is {row}: {accuracy:.1%}, which is {gain:.1f} points above the default settings.",
                row=name(best),
                accuracy=best["accuracy"],
                gain=points(best, "accuracy"),
            )
        ]
    else:
        said = [Message("Nothing clearly beats the default settings, at {accuracy:.1%}.", accuracy=base["accuracy"])]
    close = table[table["accuracy"] >= base["accuracy"] - 0.01]
    smallest = close.loc[close["entries"].idxmin()]
    if smallest["entries"] < 0.8 * base["entries"]:
        said.append(
            Message(
                "For a small lexicon, {row} keeps {share:.0%} of the entries, "
                "and accuracy moves by {change:+.1f} points.",
                row=name(smallest),
                share=smallest["entries"] / base["entries"],
                change=points(smallest, "accuracy"),
            )
        )
    surest = table.loc[table["accuracy_covered"].idxmax()]
    if points(surest, "coverage") < -1 and points(surest, "accuracy_covered") > 0:
        said.append(
            Message(
                "{row} is the surest when it answers ({right:.1%} right), but is silent on {silent:.1%} of the texts.",
                row=name(surest),
                right=surest["accuracy_covered"],
                silent=1 - surest["coverage"],
            )
        )
    margin = Message(
        "With {rows:,} test texts, a gap under {noise:.1f} points may be chance.", rows=base["rows"], noise=100 * noise
    )
    return [*said, margin]
