"""A lexicon from few labels or none: python -m benchmarks.adapting [adapt] [poor] [seeds] [order] [time]

All figures are balanced accuracy on texts that nothing was learned from. The methods were chosen on the DEVELOPMENT
fields, the restaurants and SST-2's training set; the REPORTED ones had no part in that. `reviews` has learned from the
restaurants, so they serve only for seed words. Those are model-written.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from kosac_core.evaluation.measuring import evaluate_examples
from kosac_core.importing.catalogue import load_lexicon
from kosac_core.learning.building import learn
from kosac_core.learning.expanding import expand, seed_entries
from kosac_core.lexicon.model import Lexicon
from kosac_core.lexicon.settings import Settings
from kosac_core.scoring.scorer import Scorer
from kosac_core.tokens.cache import Examples, tokenize_corpus

from .common import COMMAND, header, measured, row
from .fields import field

DEVELOPMENT, REPORTED = ("clothes", "parks"), ("apps", "delivery", "cosmetics")
DRAWS = {100: 5, 300: 3, 3000: 1}  # labels, and how many random draws are averaged
FIT = Settings(fit=True)
SEEDS = {
    "clothes": (
        "예쁘다 편하다 만족 부드럽다 따뜻하다 추천 저렴하다 튼튼하다 깔끔하다 좋다",
        "불편하다 실망 별로 얇다 작다 반품 냄새 아쉽다 비싸다 불량",
    ),
    "restaurants": (
        "맛있다 훌륭하다 친절하다 신선하다 최고 추천 좋다 완벽하다 아늑하다 저렴하다",
        "맛없다 무례하다 끔찍하다 최악 실망 비싸다 느리다 나쁘다 시끄럽다 형편없다",
    ),
    "parks": (
        "좋다 재미있다 즐겁다 아름답다 추천 행복하다 깨끗하다 친절하다 최고 신나다",
        "비싸다 최악 불편하다 실망 힘들다 복잡하다 더럽다 별로 짜증 아깝다",
    ),
    "apps": (
        "좋다 편리하다 빠르다 만족 저렴하다 최고 감사 편하다 쉽다 유용하다",
        "오류 느리다 최악 불편하다 짜증 삭제 광고 환불 먹통 실망",
    ),
    "delivery": (
        "맛있다 빠르다 친절하다 푸짐하다 따뜻하다 최고 감사 바삭하다 좋다 만족",
        "맛없다 늦다 식다 짜다 실망 별로 눅눅하다 적다 최악 아쉽다",
    ),
    "cosmetics": (
        "촉촉하다 좋다 순하다 만족 추천 산뜻하다 부드럽다 최고 진정 저렴하다",
        "건조하다 트러블 따갑다 별로 실망 끈적이다 자극 아쉽다 비싸다 최악",
    ),
    "english films": (
        "good great best beautiful funny powerful moving entertaining charming enjoyable",
        "bad worst dull boring stupid mess flat tedious awful pointless",
    ),
}


def accuracy(lexicon: Lexicon, test: Examples) -> float:
    return evaluate_examples(Scorer(lexicon), test).balanced_accuracy


def draw(examples: Examples, size: int, seed: int) -> tuple[Examples, Examples]:
    """Texts to learn from, and up to 1,500 others to test on."""
    order = np.random.default_rng(seed).permutation(len(examples))
    return examples.take(order[:size]), examples.take(order[size:][:1500])


def adapting(starts: dict[str, Lexicon], fields: tuple[str, ...]) -> None:
    header("Start", "Field", "Labels", "Start alone", "Fitted alone", "Adapted", "Against the better", "Start's share")
    for name in fields:
        examples = tokenize_corpus(field(name))
        for start_name, start in starts.items():
            for size in (size for size in DRAWS if size + 500 < len(examples)):
                figures = []
                for train, test in (draw(examples, size, seed) for seed in range(DRAWS[size])):
                    adapted = learn(train, FIT, start=start)
                    three = [accuracy(lexicon, test) for lexicon in (start, learn(train, FIT), adapted)]
                    figures.append([*three, adapted.details["adapted"]["start_share"]])
                *means, share = np.mean(figures, axis=0)
                lead = f"{100 * (means[2] - max(means[:2])):+.1f}"
                row(start_name, name, f"{size:,}", *(f"{mean:.3f}" for mean in means), lead, f"{share:.0%}")


def poor_starts() -> dict[str, Lexicon]:
    """A general word list, and `reviews` as if two fifths of its entries meant the opposite in this field."""
    reviews = load_lexicon("reviews")
    weights, poles = reviews.evidence.copy(), list(reviews.poles or ())
    swapped = np.flatnonzero(np.random.default_rng(0).random(len(reviews)) < 0.4)[:, None]
    weights[swapped, poles] = weights[swapped, poles[::-1]]
    return {"knu": load_lexicon("knu"), "scrambled": replace(reviews, weights=weights, known_keys=reviews.keys)}


def seeds() -> None:
    header("Field", "Texts", "Seeds alone", "Expanded", "Entries")
    for name, sides in SEEDS.items():
        examples = tokenize_corpus(field(name))
        train, test = examples.split(share=1 / 3)
        found = expand(train.tokens, train.tokenizer, *(seed_entries(side, train.tokenizer) for side in sides))
        alone = replace(found, words=found.words[found.words["seed"]])
        figures = (f"{accuracy(each.lexicon(), test):.3f}" for each in (alone, found))
        row(name, f"{len(train):,}", *figures, f"{len(found.words):,}")


def least_certain_first(pool: Examples, start: Lexicon, size: int, step: int = 50) -> Lexicon:
    lexicon, asked = start, np.empty(0, dtype=int)
    while len(asked) < size:
        logits = Scorer(lexicon).score(pool.tokens).logits[:, list(lexicon.poles or ())]
        certainty = np.abs(logits[:, 0] - logits[:, 1])
        certainty[asked] = np.inf
        asked = np.append(asked, np.argsort(certainty, kind="stable")[:step])
        lexicon = learn(pool.take(asked), FIT, start=start)
    return lexicon


def order() -> None:
    header("Field", "Labels", "Random order", "Least certain first")
    reviews, size = load_lexicon("reviews"), 200
    for name in (*DEVELOPMENT, *REPORTED):
        examples, figures = tokenize_corpus(field(name)), []
        for pool, test in (draw(examples, min(len(examples) // 2, 1500), seed) for seed in range(2)):
            lexicons = learn(pool.take(np.arange(size)), FIT, start=reviews), least_certain_first(pool, reviews, size)
            figures.append([accuracy(lexicon, test) for lexicon in lexicons])
        row(name, size, *(f"{mean:.3f}" for mean in np.mean(figures, axis=0)))


def time() -> None:
    header("Labels", "Tokens", "--fit, s", "--start-from, s", "Ratio")
    corpus = field("apps")
    for size in (300, 3000):
        with tempfile.TemporaryDirectory() as folder:
            seconds = {}
            for option in ("--fit", "--start-from=reviews"):
                path, texts = Path(folder, "apps.csv"), corpus.texts + f" {np.random.default_rng().integers(10**6)}"
                pd.DataFrame({"text": texts, "label": corpus.labels}).sample(size, random_state=0).to_csv(
                    path, index=False
                )
                command = [*COMMAND, "build", path, "-o", Path(folder, "out.parquet"), "--force", option]
                seconds[option] = [measured(command)[0] for _ in range(2)]
        for tokens, fitted, adapted in zip(("new", "cached"), *seconds.values(), strict=True):
            row(f"{size:,}", tokens, f"{fitted:.1f}", f"{adapted:.1f}", f"{adapted / fitted:.2f}")


if __name__ == "__main__":
    tables = {
        "adapt": lambda: adapting({"reviews": load_lexicon("reviews")}, (*REPORTED, *DEVELOPMENT)),
        "poor": lambda: adapting(poor_starts(), REPORTED),
        "seeds": seeds,
        "order": order,
        "time": time,
    }
    for wanted in sys.argv[1:] or ["adapt", "seeds"]:
        tables[wanted]()
