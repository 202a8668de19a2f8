"""The verdict of a mention: that of its clause, with help from its sentence where the clause says little."""

import numpy as np
import pandas as pd

from ..corpus import NEU
from ..lexicon.model import Lexicon
from ..scoring.scorer import Scores
from ..tokens.arrays import Tokens

# All in log-odds of POS against NEG.
CLEAR = 1.5  # from here on a clause's own opinion stands, whatever surrounds it
FAINT = 0.15  # and below this there is none
MILD = 0.7  # happy reviews hold mild complaints too, so a fit to whole reviews understates them by about this much
FROM_SENTENCE, FROM_TEXT, CONCESSION = 2.0, 1.5, 2.0
_CONCEDING = ("지만/EC", "으나/EC", "다지만/EC", "though", "although")
_BACKGROUND = (  # how things were before, elsewhere, or might have been
    "원래/NNG 원래/MAG 워낙/MAG 평소/NNG 기존/NNG 예전/NNG 이전/NNG 그동안/NNG 요즘/NNG 다른/MM 타/MM 타사/NNG 보통/MAG "
    "걱정/NNG 고민/NNG 후기/NNG ㄹ까/EC 을까/EC ㄹ까봐/EC 을까봐/EC 면/EC 으면/EC 라서/EC 라/EC 저/NP 나/NP "
    "usually previous other worried afraid if"
).split()


def _is_conceding(vocabulary: np.ndarray) -> np.ndarray:
    return pd.Index(vocabulary, dtype=object).isin(_CONCEDING)


def _is_background(vocabulary: np.ndarray) -> np.ndarray:
    return pd.Index(vocabulary, dtype=object).isin(_BACKGROUND)


def _holds(tokens: Tokens, marked: np.ndarray) -> np.ndarray:
    """Whether each clause has a marked token."""
    clause = np.searchsorted(tokens.clauses.offsets, np.flatnonzero(marked), side="right") - 1
    return np.bincount(clause, minlength=len(tokens.clauses)) > 0


def judge(lexicon: Lexicon, tokens: Tokens, scores: Scores, clause: np.ndarray) -> pd.DataFrame:
    """For the mentions in these clauses: the `sign` of the verdict, `polarity_score`, and `clarity`."""
    clauses, (positive, negative) = tokens.clauses, lexicon.poles or (0, 0)
    margins = scores.logits[:, positive] - scores.logits[:, negative]
    has_opinion = (scores.matches > 0) & (np.abs(margins) > (0 if lexicon.damped else FAINT))
    if NEU in lexicon.labels:
        has_opinion &= scores.logits.argmax(axis=1) != lexicon.labels.index(NEU)
    tone = np.tanh(np.bincount(clauses.text, margins, len(tokens))[clauses.text[clause]] / 4)
    margins = (margins - MILD * lexicon.damped - 2 * np.arctanh(lexicon.threshold * 0.999)) * has_opinion

    # The clause that follows in the sentence lends its opinion, unless that is about a topic of its own.
    following = np.minimum(clause + 1, len(clauses) - 1)
    goes_on = (following != clause) & (clauses.sentence[following] == clauses.sentence[clause])
    lent = np.tanh(margins[following] / 2) * goes_on
    concedes = _holds(tokens, tokens.per_token(_is_conceding))[clause]  # 가격은 좀 있지만 | 맛있어요
    own = margins[clause]
    context = np.where(concedes, -CONCESSION * lent, FROM_SENTENCE * lent * ~np.isin(following, clause))
    context += FROM_TEXT * tone * has_opinion[clause] * ~concedes
    margin = np.where(np.abs(own) >= CLEAR, own, own + context)

    # 원래 피부가 건조한데 | 이건 촉촉해요 tells of the writer, or of another product.
    background = _holds(tokens, tokens.per_token(_is_background))[clause]
    margin[background & goes_on & ~concedes & (margin < 0) & (tone > 0)] = 0
    sign = np.sign(margin) * (np.abs(margin) > FAINT)
    clarity = np.tanh(sign * own / 3) + 0.7 * sign * tone - 0.3 * goes_on - 0.5 * background
    return pd.DataFrame({"sign": sign.astype(int), "polarity_score": np.tanh(margin / 2).round(6), "clarity": clarity})
