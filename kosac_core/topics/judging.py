"""The verdict of a mention: that of its clause, with help from what surrounds it where the clause says little."""

import numpy as np
import pandas as pd

from ..corpus import NEU
from ..lexicon.model import Lexicon
from ..scoring.scorer import Scores
from ..tokens.arrays import Tokens
from .words import Role, described

SURE = 0.9  # the clarity from which a mention can be quoted without a warning
FACTUAL = 0.8  # the probability of NEU from which a clause has no opinion
# The rest are log-odds of POS against NEG.
CLEAR = 2.0  # from here on a clause's own opinion stands, whatever surrounds it
FAINT = 0.15  # and below this there is none
MILD = 0.7  # happy reviews hold mild complaints too, so a fit to whole reviews understates them by about this much
FROM_SENTENCE, FROM_TEXT = 2.0, 1.5

_CONCEDING = ("지만/EC", "으나/EC", "다지만/EC", "though", "although")
_BACKGROUND = (  # how things were before, are elsewhere, or might have been
    *("원래/NNG", "원래/MAG", "워낙/MAG", "평소/NNG", "기존/NNG", "예전/NNG", "그동안/NNG", "요즘/NNG", "다른/MM"),
    *("타사/NNG", "걱정/NNG", "고민/NNG", "후기/NNG", "ㄹ까/EC", "을까/EC", "면/EC", "으면/EC", "라서/EC", "라/EC"),
    *("저/NP", "나/NP", "usually", "previous", "other", "worried", "afraid", "if"),
)
_COMPARING = ("대비/NNG", "보다/JKB", "에/JKB", "만큼/JKB", "때문/NNB")  # after a thing that is only the yardstick


def _cues(vocabulary: np.ndarray) -> np.ndarray:
    """1 for a conceding token, 2 for one of background, 3 for a comparing one."""
    index = pd.Index(vocabulary, dtype=object)
    return np.select([index.isin(cues) for cues in (_CONCEDING, _BACKGROUND, _COMPARING)], [1, 2, 3]).astype(np.int8)


def _holds(tokens: Tokens, marked: np.ndarray) -> np.ndarray:
    """Whether each clause has a marked token."""
    return np.logical_or.reduceat(marked, tokens.clauses.offsets[:-1]) if len(marked) else marked


def judge(lexicon: Lexicon, tokens: Tokens, scores: Scores, found: pd.DataFrame) -> pd.DataFrame:
    """For each mention, the `sign` of its verdict, its `polarity_score`, and its `clarity` as a quote."""
    clauses, clause, cues = tokens.clauses, found["clause"].to_numpy(), tokens.per_token(_cues)
    following = np.minimum(clause + 1, len(clauses) - 1)
    positive, negative = lexicon.poles or (0, 0)
    margins = scores.logits[:, positive] - scores.logits[:, negative]
    tone = np.tanh(np.bincount(clauses.text, margins, len(tokens))[found["text"]] / 4)

    def opinion(rows: np.ndarray) -> np.ndarray:
        stated = (scores.matches[rows] > 0) & (np.abs(margins[rows]) > (0 if lexicon.damped else FAINT))
        if NEU in lexicon.labels:
            stated &= scores.take(rows).probabilities[:, lexicon.labels.index(NEU)] < FACTUAL
        return (margins[rows] - MILD * lexicon.damped - 2 * np.arctanh(0.999 * lexicon.threshold)) * stated

    # The next clause of the sentence lends its opinion, unless that is on a topic of its own. After a concession
    # (가격은 좀 있지만 | 맛있어요) it lends the opposite. The text's tone tips a faint opinion, but makes none.
    goes_on = (following != clause) & (clauses.sentence[following] == clauses.sentence[clause])
    own, lent = opinion(clause), FROM_SENTENCE * np.tanh(opinion(following) / 2) * goes_on
    concedes, background = _holds(tokens, cues == 1)[clause], _holds(tokens, cues == 2)[clause]
    context = np.where(concedes, -lent, lent * ~np.isin(following, clause) + FROM_TEXT * tone * (own != 0))
    margin = np.where(np.abs(own) >= CLEAR, own, own + context)
    margin[background & goes_on & ~concedes & (margin < 0) & (tone > 0)] = 0  # 원래 피부가 건조한데 | 이건 촉촉해요
    sign = np.sign(margin) * (np.abs(margin) > FAINT)

    # A safe quote is short, finished, about the thing itself, and agrees with the rest of its text.
    after = np.minimum(found["stop"].to_numpy(), len(cues) - 1)
    role = described(tokens)[1][tokens.ids[after]]
    subject = np.isin(role, (Role.SUBJECT, Role.ADJECTIVE, Role.ADVERB, Role.NEGATOR, Role.OPINION)) | found["judges"]
    clarity = 1.2 * np.tanh(sign * own / 3) + 0.5 * sign * tone + 0.3 * subject - 0.4 * (cues[after] == 3)
    clarity -= 0.2 * goes_on + 0.3 * background + 0.02 * np.clip(np.diff(clauses.offsets)[clause] - 12, 0, 25)
    return pd.DataFrame({"sign": sign.astype(int), "polarity_score": np.tanh(margin / 2).round(6), "clarity": clarity})
