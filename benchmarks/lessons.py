"""The lessons' methods on the Stanford Sentiment Treebank: `python -m benchmarks.lessons`."""

import numpy as np

from kosac_core.importing.catalogue import named_corpus, named_lexicon
from kosac_core.labels import POS
from kosac_ui.services.lessons.ablation import Comparison, compare, feature_table
from kosac_ui.services.lessons.curves import Curves, crossing, learning_curves
from kosac_ui.services.lessons.material import labelled, sample, signed_words, sums, tokenize


def summing(name: str) -> tuple[float, float]:
    """The shares of SST-2's test sentences that a word list's sum gets right, and leaves neutral."""
    corpus = named_corpus("sst2-test")
    signs = np.sign(sums(signed_words(named_lexicon(name)), sample(corpus).tokens))
    return float((signs == np.where(corpus.labels == POS, 1, -1)).mean()), float((signs == 0).mean())


def bayes_against_vader() -> Curves:
    train, test = named_corpus("sst2-train"), named_corpus("sst2-test")
    examples = labelled(tokenize([*train.texts, *test.texts], "en"), [*train.labels, *test.labels], "en")
    return learning_curves(examples, signed_words(named_lexicon("vader")), test_from=len(train))


def negation_flag() -> Comparison:
    examples = sample(named_corpus("sst5-train"))
    return compare(examples, feature_table(examples.tokens, named_lexicon("english"), ["negation"]))


def main() -> None:
    for name in ("afinn", "vader"):
        print("SST-2 test, summing {}: {:.1%} right, {:.1%} neutral".format(name, *summing(name)))
    mean = bayes_against_vader().mean
    for size in (200, mean.index[-1]):
        plain, replaced = mean.loc[size, ["bayes", "replaced"]]
        print(f"SST-2 test, {size:,} training sentences: Naive Bayes {plain:.1%}, VADER-replaced {replaced:.1%}")
    print(f"The two curves cross at {crossing(mean['bayes'] - mean['replaced']) or np.nan:,.0f} sentences")
    flag = negation_flag()
    print(
        f"SST-5, negation flag: {flag.before.mean():.2%} to {flag.after.mean():.2%}, "
        f"{flag.gained - flag.lost:+} correct of {len(flag.before):,}, p = {flag.p_value:.2f}"
    )


if __name__ == "__main__":
    main()
