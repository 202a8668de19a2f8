"""Every kind of lexicon, in and out of its domain, beside TF-IDF and LinearSVC: `python -m benchmarks.accuracy`."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from kosac_core import Corpus, Lexicon, SentimentAnalyzer, build_lexicon, evaluate, load_lexicon, read_corpus
from kosac_core.evaluation.measuring import evaluate_examples
from kosac_core.importing.catalogue import named_corpus
from kosac_core.scoring.grammar import NO_RULES
from kosac_core.scoring.scorer import Scorer
from kosac_core.tokens.cache import tokenize_corpus

from . import common
from .common import DATA, header

FIXTURES = Path(__file__).parent.parent / "tests" / "fixtures"


def row(*cells: object) -> None:
    common.row(*(f"{100 * cell:.1f}" if isinstance(cell, float) else cell for cell in cells))


def documents(corpus: Corpus) -> Iterable[list[str]]:
    tokens = tokenize_corpus(corpus).tokens
    return map(tokens.of, range(len(tokens)))


def comparison(train: Corpus, counted: Lexicon, fitted: Lexicon) -> None:
    tests = {
        "NSMC test": named_corpus("nsmc-test"),
        "SentiNeg dev": named_corpus("sentineg-dev"),
        "Clothes": read_corpus(DATA / "uploads/clothes-cp949-multiline.csv"),
        "Cosmetics": read_corpus(DATA / "uploads/cosmetics-bom.csv", label_column="rating"),
        "Parks": read_corpus(DATA / "uploads/park-stars.json"),
    }
    lexicons = [
        ("KOSAC polarity", "KOSAC (news)", load_lexicon("polarity")),
        ("KNU", "a dictionary", load_lexicon("knu")),
        ("Counts", "NSMC train", counted),
        ("Fitted", "NSMC train", fitted),
        ("reviews", "films, shopping, games and more", load_lexicon("reviews")),
        ("polarity-blend", "those and KOSAC", load_lexicon("polarity-blend")),
    ]
    header("Balanced accuracy", "Trained on", "Scoring", *tests)
    for name, source, lexicon in lexicons:
        scorers = {"greedy": Scorer(lexicon, "greedy"), "multi-scale": Scorer(lexicon)}
        if name in ("Counts", "KNU"):
            scorers["multi-scale, no rules"] = Scorer(lexicon, rules=NO_RULES)
        for scoring, scorer in scorers.items():
            row(
                name,
                source,
                scoring,
                *(evaluate_examples(scorer, tokenize_corpus(test)).balanced_accuracy for test in tests.values()),
            )
    vectoriser = TfidfVectorizer(tokenizer=list, preprocessor=list, token_pattern=None, ngram_range=(1, 3), min_df=2)
    baseline = make_pipeline(vectoriser, LinearSVC(C=0.3, random_state=0)).fit(documents(train), train.labels)
    scores = (float(balanced_accuracy_score(test.labels, baseline.predict(documents(test)))) for test in tests.values())
    row("TF-IDF, LinearSVC", "NSMC train", "", *scores)


def negation() -> None:
    header("Negation, `reviews`", "Sentences", "Right", "Right with the rule off")
    sets = {"negation-cases": pd.read_csv(DATA / "negation-cases.tsv", sep="\t")[["text", "label"]]}
    for name in ("negation-dev", "negation-check"):
        sets[name] = pd.read_csv(FIXTURES / f"{name}.tsv", sep="\t")[["changed", "changed_label"]]
    for name, frame in sets.items():
        texts, labels = frame.iloc[:, 0], frame.iloc[:, 1]
        verdicts = (SentimentAnalyzer(negation=on).predict_polarity_batch(texts) for on in (True, False))
        row(name, len(frame), *(int((labels == verdict).sum()) for verdict in verdicts))


def others(train: Corpus, fitted: Lexicon) -> None:
    test = named_corpus("nsmc-test")
    header("Other figures", "%")
    positive = (train.labels == "POS").to_numpy()
    rows = np.sort(np.r_[np.flatnonzero(positive), np.flatnonzero(~positive)[: positive.sum() // 10]])
    skewed = Corpus.from_texts(train.texts[rows], train.labels[rows])
    for fit in (False, True):
        name = f"NSMC at ten POS per NEG, {'fitted' if fit else 'counts'}: balanced accuracy"
        row(name, evaluate(build_lexicon(skewed, fit=fit), test).balanced_accuracy)
    result = evaluate(fitted, test)
    sure = result.scores.probabilities.max(axis=1)
    gaps = np.bincount(np.minimum(sure * 20, 19).astype(int), sure - result.right)
    row("Fitted on NSMC: expected calibration error", float(np.abs(gaps).sum() / len(sure)))
    row(
        "Fitted on NSMC with quick analysis: accuracy",
        evaluate(build_lexicon(train, fit=True, quick=True), test).accuracy,
    )
    english = build_lexicon(named_corpus("sst2-train"), fit=True)
    row("Fitted on SST-2 train: accuracy on its test file", evaluate(english, named_corpus("sst2-test")).accuracy)


def unmatched_kosac(train: Corpus) -> None:
    """KOSAC's entries that hold a morpheme which the analyser does not produce."""
    from kosac_core.importing.downloads import fetch
    from kosac_core.tokens.spelling import fold, split_entry
    from kosac_core.tokens.tokenizer import Tokenizer

    rated = read_corpus(DATA / "nsmc/rated.parquet")
    seen = {
        token
        for corpus in (train, named_corpus("nsmc-test"), rated)
        for token in tokenize_corpus(corpus).tokens.vocabulary
    }
    entries = [[fold(token) for token in split_entry(entry, "ko")] for entry in pd.read_csv(fetch("polarity"))["ngram"]]
    unseen = sorted({token for entry in entries for token in entry} - seen)
    frames = {"V": ["{}다", "{}고 있다", "너무 {}었다", "그것을 {}는 사람"], "X": ["{}하다", "매우 {}한 사람"]}
    known = set()
    for token in unseen:
        form, _, tag = token.rpartition("/")
        trials = [
            frame.format(form) for frame in frames.get(tag[0], ["{}", "그 {}을 보았다", "그는 {} 말했다", "먹{} 했다"])
        ]
        known |= {token} & set(Tokenizer().tokenize(trials).vocabulary)
    header(f"Of KOSAC's {len(entries):,} entries", "Entries")
    row("Hold a morpheme that no NSMC review gave", sum(not seen.issuperset(entry) for entry in entries))
    possible = seen | known
    never = [[token for token in entry if token not in possible] for entry in entries]
    row("…nor a short sentence made around it", sum(map(bool, never)))
    tags = pd.Series([tokens[0].rpartition("/")[2] for tokens in never if tokens]).value_counts().head(5)
    row("…of which by tag", ", ".join(f"{tag} {count}" for tag, count in tags.items()))


def main() -> None:
    train = named_corpus("nsmc-train")
    counted, fitted = build_lexicon(train), build_lexicon(train, fit=True)
    comparison(train, counted, fitted)
    negation()
    others(train, fitted)
    unmatched_kosac(train)


if __name__ == "__main__":
    main()
