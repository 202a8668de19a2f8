"""Lesson 3: four ways that summing fails, each with its repair. The sentences are model-written and model-labelled."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from kosac_core.labels import NEG, POS
from kosac_core.learning import learn
from kosac_core.lexicon import Edit, Lexicon, Settings, entries_for, with_edits

from .material import labelled, tokenize, word_list
from .summing import WORDS, RunningSum, running_sum

SENTENCES: dict[str, dict[str, tuple[str, ...]]] = {
    "context": {"en": ("This film is not good",), "ko": ("이 영화는 좋지 않다",)},
    "unseen": {"en": ("This film is abysmal",), "ko": ("이 영화는 형편없다",)},
    "domain": {"en": ("That combo was sick",), "ko": ("이번 신작 타격감 미쳤다",)},
    "weights": {
        "en": ("Slow and long, but good", "Slow and long, but a masterpiece"),
        "ko": ("느리고 지루하지만 좋다", "느리고 지루하지만 걸작이다"),
    },
}
GAMERS = {
    "en": {
        "That headshot was sick": POS,
        "Sick graphics, great maps": POS,
        "The new boss is sick": POS,
        "Great game, sick soundtrack": POS,
        "That server was laggy": NEG,
        "Laggy menus, awful maps": NEG,
        "The new patch is awful": NEG,
        "Awful game, laggy controls": NEG,
    },
    "ko": {
        "그래픽 진짜 미쳤다": POS,
        "보스 연출 미쳤다 최고": POS,
        "이번 패치 손맛 미쳤네": POS,
        "미친 게임 음악도 최고": POS,
        "서버 진짜 최악이다": NEG,
        "보스 버그 때문에 망했다": NEG,
        "이번 패치 버그 최악": NEG,
        "망한 게임 운영도 최악": NEG,
    },
}
_UNSEEN = {"en": "abysmal", "ko": "형편없다"}
_MORE_WORDS = {
    "domain": {"en": {"sick": -2}, "ko": {"미치다": -2}},
    "weights": {"en": {"masterpiece": 3, "slow": -1, "long": -1}, "ko": {"걸작": 3, "느리다": -1, "지루하다": -1}},
}


@dataclass(frozen=True)
class Method:
    lexicon: Lexicon
    negation: bool = False

    def apply(self, text: str) -> RunningSum:
        return running_sum(self.lexicon, text, negation=self.negation)


def _counted_from_gamers(language: str) -> Lexicon:
    texts = GAMERS[language]
    examples = labelled(tokenize(texts, language), list(texts.values()), language)
    return learn(examples, Settings((1,), min_freq=2, max_value_threshold=0.7))


@cache
def method(failure: str, language: str, *, fixed: bool) -> Method:
    """The way of scoring that shows a failure, or that fixes it."""
    scores = WORDS[language] | _MORE_WORDS.get(failure, {}).get(language, {})
    if failure == "weights" and not fixed:
        return Method(word_list([(word, np.sign(score)) for word, score in scores.items()], language))
    lexicon = word_list(scores.items(), language)
    if fixed and failure == "unseen":
        lexicon = with_edits(lexicon, [Edit("set", entries_for([_UNSEEN[language]], lexicon.tokenizer), NEG, 3)])
    if fixed and failure == "domain":
        lexicon = _counted_from_gamers(language)
    return Method(lexicon, negation=fixed and failure == "context")
