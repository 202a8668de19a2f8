"""The verdict of a mention: that of its clause, with help from what surrounds it where the clause says little."""

from enum import IntEnum

import numpy as np
import pandas as pd

from ..labels import NEU
from ..lexicon.model import Lexicon
from ..scoring.scorer import Scores
from ..tokens.arrays import Tokens
from .words import Role, roles

SURE = 1.1  # the clarity from which a mention can be quoted without a warning
FACTUAL = 0.8  # the probability of NEU from which a clause without an adjective has no opinion
FACTUAL_SENTENCE = 0.5  # lower for a whole sentence, since a piece of one often looks like a fact
# The rest are log-odds of POS against NEG.
CLEAR = 1.0  # from here on a clause's own opinion stands, whatever surrounds it
FAINT = 0.1  # and below this there is none
MILD = 0.3  # happy reviews hold mild complaints too, so a fit to whole reviews understates them by about this much
FROM_SENTENCE, FROM_TEXT = 1.5, 1.5

Cue = IntEnum("Cue", "CONCESSION CONTRAST BACKGROUND YARDSTICK SUBJECT")
_CUES = {
    Cue.CONCESSION: "지만/EC 으나/EC 나/EC 다지만/EC though although",
    Cue.CONTRAST: "는데/EC 은데/EC ㄴ데/EC 던데/EC 데/NNB",
    # How things were before, are elsewhere, or might have been.
    Cue.BACKGROUND: "원래/NNG 원래/MAG 워낙/MAG 평소/NNG 기존/NNG 예전/NNG 그동안/NNG 요즘/NNG 다른/MM "
    "타사/NNG 걱정/NNG 고민/NNG 후기/NNG ㄹ까/EC 을까/EC 면/EC 으면/EC 라서/EC 라/EC 저/NP 나/NP "
    "usually previous other worried afraid if",
    Cue.YARDSTICK: "대비/NNG 보다/JKB 에/JKB 만큼/JKB 때문/NNB",  # after a thing that something else is measured by
    Cue.SUBJECT: "이/JKS 가/JKS 은/JX 는/JX ㄴ/JX 도/JX is was are were but",
}
_CUE_OF_TOKEN = {token: cue for cue, tokens in _CUES.items() for token in tokens.split()}


def _cues(vocabulary: np.ndarray) -> np.ndarray:
    return np.array([_CUE_OF_TOKEN.get(token, 0) for token in vocabulary], dtype=np.int8)


def judge(lexicon: Lexicon, tokens: Tokens, scores: Scores, found: pd.DataFrame) -> pd.DataFrame:
    """For each mention, the `sign` of its verdict, its `polarity_score`, and its `clarity` as a quote."""
    clauses, clause, cues = tokens.clauses, found["clause"].to_numpy(), tokens.per_token(_cues)
    following = np.minimum(clause + 1, len(clauses) - 1)
    goes_on = (following != clause) & (clauses.sentence[following] == clauses.sentence[clause])
    positive, negative = lexicon.poles or (0, 0)
    margins = scores.logits[:, positive] - scores.logits[:, negative]

    def holding(marked: np.ndarray) -> np.ndarray:
        return np.logical_or.reduceat(marked, clauses.offsets[:-1]) if len(marked) else marked

    role, stands_alone = tokens.per_token(roles), np.bincount(clauses.sentence)[clauses.sentence] == 1
    has_adjective = holding((role == Role.ADJECTIVE) | (role == Role.MAKES_ADJECTIVE))

    def opinion(rows: np.ndarray) -> np.ndarray:
        stated = (scores.matches[rows] > 0) & (np.abs(margins[rows]) > (0 if lexicon.damped else FAINT))
        if NEU in lexicon.labels:
            neutral = scores.take(rows).probabilities[:, lexicon.labels.index(NEU)]
            stated &= (neutral < np.where(stands_alone[rows], FACTUAL_SENTENCE, FACTUAL)) | has_adjective[rows]
        return (margins[rows] - MILD * lexicon.damped - 2 * np.arctanh(0.999 * lexicon.threshold)) * stated

    own, lent = opinion(clause), FROM_SENTENCE * np.tanh(opinion(following) / 2) * goes_on
    is_about_a_thing = holding(cues == Cue.SUBJECT)
    is_about_a_thing[clause] = True
    moves_on, concedes = is_about_a_thing[following], holding(cues == Cue.CONCESSION)[clause]
    # The sentence's next clause lends its opinion (포장을 열었는데 | 엉망이에요), or the opposite across a "but"
    # (가격은 좀 있지만 | 맛있어요). If it is about another thing, it can tip a faint opinion but not make one.
    lent *= np.where(concedes | holding(cues == Cue.CONTRAST)[clause] & moves_on, -1, 1) * (
        ~moves_on | concedes | (own != 0)
    )
    # So can the text's remarks that are about nothing in particular (또 올게요).
    remarks = np.tanh(np.bincount(clauses.text, margins * ~is_about_a_thing, len(tokens))[found["text"]] / 3)
    margin = np.where(np.abs(own) >= CLEAR, own, own + lent + FROM_TEXT * remarks * (own != 0) * ~concedes)
    tone = np.tanh(np.bincount(clauses.text, margins, len(tokens))[found["text"]] / 4)
    background = holding(cues == Cue.BACKGROUND)[clause]
    margin[background & goes_on & ~concedes & (margin < 0) & (tone > 0)] = 0  # 원래 피부가 건조한데 | 이건 촉촉해요
    sign = np.sign(margin) * (np.abs(margin) > FAINT)

    # A safe quote is short, finished, about the thing itself, and agrees with the rest of its text.
    after = np.minimum(found["stop"].to_numpy(), len(cues) - 1)
    subject = (
        np.isin(role[after], (Role.SUBJECT, Role.ADJECTIVE, Role.ADVERB, Role.NEGATOR, Role.OPINION)) | found["judges"]
    )
    clarity = 1.2 * np.tanh(sign * own / 3) + 0.5 * sign * tone + 0.3 * subject - 0.4 * (cues[after] == Cue.YARDSTICK)
    clarity -= 0.2 * goes_on + 0.3 * background + 0.02 * np.clip(np.diff(clauses.offsets)[clause] - 12, 0, 25)
    return pd.DataFrame({"sign": sign.astype(int), "polarity_score": np.tanh(margin / 2).round(6), "clarity": clarity})
