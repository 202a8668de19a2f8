"""Where clauses, sentences and lines begin.

In the examples, `|` marks the edge that the pattern finds. An edge comes after the word and what follows it.
"""

from dataclasses import replace

import numpy as np

from .arrays import CLAUSE, LINE, SENTENCE, Tokens
from .patterns import Grammar, Pattern

KOREAN = Grammar(
    classes={
        "TEXT_END": "",
        "FINAL": "EF 다/EC 네/EC 어요/EC 네요/EC 고요/EC 구요/EC 는데요/EC 습니다/EC ㅂ니다/EC 죠/EC 군요/EC 듯/NNB",
        "AND": "고/EC 구/EC 며/EC 으며/EC 면서/EC 으면서/EC 거니와/EC",
        "BUT": "지만/EC 는데/EC 은데/EC ㄴ데/EC 던데/EC 으나/EC 나/EC 더니/EC 다만/EC 건만/EC 다지만/EC 라지만/EC "
        "는데도/EC 은데도/EC ㄴ데도/EC 는대/EC 지마는/EC",
        "BECAUSE": "어서/EC 라서/EC 니까/EC 으니까/EC 니/EC 으니/EC 길래/EC 므로/EC 으므로/EC 다가/EC",
        "CONNECTIVE": "EC",
        "NOMINAL": "ㅁ/ETN 음/ETN",
        # Nouns that are a verdict by themselves, and those that are one unless 하다 or a negator follows.
        "VERDICT": "최고/NNG 최악/NNG 굿/NNG 굿/IC 굿/MAG 굳/NNG 굳/IC 짱/NNG 짱/MAG 엉망/NNG 비추/NNG 강추/NNG "
        "비추천/NNG 보통/NNG 빠름/NNG 느림/NNG 노잼/NNG 꿀잼/NNG 별루/MAG 그닥/MAG 꽝/NNG 꽝/MAG 대만족/NNG",
        "JUDGMENT": "만족/NNG 불만족/NNG 추천/NNG 실망/NNG 친절/NNG 불친절/NNG 불량/NNG 불편/NNG 양호/NNG 저렴/XR "
        "깔끔/XR 깨끗/XR 훌륭/XR 별로/MAG",
        "NOUN": "NNG NNP NP NR XR SL SH SN MM XPN UN",
        "ADVERB": "MAG IC",
        "CONJUNCTION": "MAJ 다만/MAG 그래도/MAG 게다가/MAG",
        "PREDICATE": "VV VA",
        "LIGHT_VERB": "하/VV 싶/VV 보/VV 나/VV 있/VV 있/VA 없/VA 말/VV 않/VV 않/VA",
        "PARTICLE": "JX",
        "PLAIN_ADNOMINAL": "는/ETM 은/ETM ㄴ/ETM 던/ETM",
        "DE": "데/NNB",
        "BOUND": "VX VCP VCN NNB JKS JKC JKG JKO JKB JKV JKQ JC EP ETM ETN XSN XSV XSA XSM",
        "STOP": "SF",
        "COMMA": "SP",
        "SYMBOL": "SE SO SW SSC W_EMOJI Z_CODA",
        "OPENING": "SS SSO SB :/SP",
    },
    phrases={
        "DEPENDENT": "BOUND | PLAIN_ADNOMINAL | DE",
        "ENDING": "FINAL | AND | BUT | BECAUSE | CONNECTIVE",
        "MARK": "STOP | COMMA | SYMBOL",
        "TAIL": "PARTICLE? MARK*",
        "NAME": "NOUN | VERDICT | JUDGMENT",
        "ANY_BUT_CONJUNCTION": "not CONJUNCTION",
        "NO_NEW_START": "TAIL (DEPENDENT | FINAL | CONNECTIVE | AND | TEXT_END) | PARTICLE? LIGHT_VERB",
    },
)
_KOREAN_SENTENCE_ENDS = (
    Pattern(
        "final ending",
        "FINAL",
        "좋/VA 어요/EF ^^/SW | 또/MAG 사/VV ㄹ게요/EF",
        followed_by="TAIL",
        not_followed_by="NO_NEW_START",
    ),
    Pattern(
        "full stop",
        "STOP",
        "품질/NNG 최고/NNG !/SF | 후회/NNG 없/VA",
        preceded_by="(NAME | NOMINAL | ENDING PARTICLE? | ADVERB | PREDICATE) SYMBOL*",
        followed_by="MARK*",
        not_followed_by="NO_NEW_START",
    ),
)
_KOREAN_CLAUSE_ENDS = (
    Pattern(
        "connective",
        "AND | BUT",
        "싸/VA 고/EC | 좋/VA 지만/EC | 입/VV 고/EC 싶/VX 지/EC 않/VX",
        followed_by="TAIL",
        not_followed_by="NO_NEW_START",
    ),
    Pattern(
        "-는데 that Kiwi has read as 는 데",
        "DE",
        "빠르/VA 었/EP 는/ETM 데/NNB | 얇/VA 은/ETM 데/NNB 가/JKS 많/VA",
        preceded_by="PLAIN_ADNOMINAL",
        followed_by="MARK*",
        not_followed_by="NO_NEW_START | PARTICLE",
    ),
    Pattern(
        "reason, unless all that follows is the opinion on it",
        "BECAUSE",
        "작/VA 어서/EC | 반품/NNG 도/JX 힘들/VA 어서/EC 너무/MAG 싫/VA",
        followed_by="TAIL",
        not_followed_by="NO_NEW_START | TAIL ADVERB* (PREDICATE | VERDICT | JUDGMENT | NOUN DEPENDENT FINAL)",
    ),
    Pattern(
        "note style",
        "NOMINAL",
        "후회/NNG 없/VA 음/ETN | 품질/NNG 좋/VA 음/ETN 이/JKS",
        followed_by="MARK*",
        not_followed_by="NO_NEW_START | PARTICLE",
    ),
    Pattern(
        "a thing and a verdict",
        "VERDICT",
        "서비스/NNG 최악/NNG | 절대/MAG 안/MAG 가/VV",
        preceded_by="NOUN (PARTICLE | DEPENDENT)? ADVERB{0,2}",
        followed_by="MARK*",
        not_followed_by="NO_NEW_START | PARTICLE | VERDICT",
    ),
    Pattern(
        "a thing and a judgment, before the next thing",
        "JUDGMENT",
        "가격/NNG 만족/NNG | 품질/NNG 추천/NNG 안/MAG 하/VV",
        preceded_by="NOUN (PARTICLE | DEPENDENT)? ADVERB{0,2}",
        followed_by="MARK*",
        not_followed_by="NO_NEW_START | PARTICLE | ADVERB | PREDICATE",
    ),
    Pattern(
        "a pause after a verdict or a verb",
        "MARK",
        "최고/NNG ,/SP | 맛/NNG 없/VA 어/EC ㅠㅠ/SW | 색상/NNG ,/SP 크기/NNG",
        preceded_by="VERDICT | JUDGMENT | CONNECTIVE | BECAUSE",
        followed_by="MARK*",
        not_followed_by="NO_NEW_START",
    ),
    Pattern(
        "before a conjunction",
        "NOUN | VERDICT | JUDGMENT | CONNECTIVE",
        "디자인/NNG 깔끔/XR | 하지만/MAJ 무겁/VA",
        not_followed_by="ANY_BUT_CONJUNCTION",
    ),
)

ENGLISH = Grammar(
    classes={
        "TEXT_END": "",
        "BUT": "but however although though whereas except because unfortunately",
        "AND": "and",
        "SUBJECT": "i i'm i've it it's they they're we he she there the my their our",
        "NO": "no zero",
        "GRIEVANCE": "issue issues problem problems complaints regrets worries trouble",
        "LINK": "with at about on in of for from to so or whatsoever here yet that",
    },
    phrases={"ANY": "not TEXT_END", "ANY_BUT_BUT": "not BUT"},
)
_ENGLISH_CLAUSE_ENDS = (
    Pattern("before a contrast or reason", "ANY", "cheap | but flimsy", not_followed_by="ANY_BUT_BUT | BUT TEXT_END"),
    Pattern(
        "a new subject", "AND", "fast and cheap and | it works", not_followed_by="OTHER | LINK | GRIEVANCE | TEXT_END"
    ),
    Pattern(
        "a bare all-clear",
        "GRIEVANCE",
        "no issues | works great no problems with it",
        preceded_by="NO OTHER?",
        not_followed_by="LINK | TEXT_END",
    ),
)

PATTERNS: dict[str, tuple[Grammar, dict[int, tuple[Pattern, ...]]]] = {
    "ko": (KOREAN, {CLAUSE: _KOREAN_CLAUSE_ENDS, SENTENCE: _KOREAN_SENTENCE_ENDS}),
    "en": (ENGLISH, {CLAUSE: _ENGLISH_CLAUSE_ENDS}),
}
_GAP_MARKS = {  # English punctuation is not a token, so it is looked for between tokens
    "ko": {LINE: "\n"},
    "en": {CLAUSE: ",;:()–—", SENTENCE: ".!?…", LINE: "\n"},
}


def split_clauses(tokens: Tokens, language: str) -> Tokens:
    """The same tokens, with the edge that lies before each."""
    grammar, patterns = PATTERNS[language]
    classes = tokens.per_token(grammar.classify)
    ends = tokens.offsets[1:]
    marked = np.insert(classes, ends, grammar.codes["TEXT_END"]).tobytes()
    edges = np.zeros(len(marked), dtype=np.int8)
    for edge, listed in patterns.items():
        edges[[stop for pattern in listed for _, _, stop in grammar.find(pattern, marked)]] = edge
    edges = np.maximum(np.delete(edges, ends + np.arange(len(ends))), _gap_edges(tokens, language))
    if language == "ko":  # a line that was wrapped in mid-phrase, as in 좋지⏎않아요, has not ended
        edges[classes == grammar.codes["BOUND"]] = 0
    edges[tokens.offsets[:-1][np.diff(tokens.offsets) > 0]] = LINE
    return replace(tokens, edges=edges)


def _gap_edges(tokens: Tokens, language: str) -> np.ndarray:
    """The edge that the characters before each token make."""
    characters = np.frombuffer("".join(tokens.texts.to_pylist()).encode("utf-32-le"), dtype="<u4")
    starts, ends = tokens.character_spans()
    edges = np.zeros(len(starts) + 1, dtype=np.int8)
    for edge, marks in _GAP_MARKS[language].items():
        places = np.flatnonzero(np.isin(characters, [ord(mark) for mark in marks]))
        following = np.searchsorted(starts, places, side="right")
        in_gap = places >= np.concatenate([[0], ends])[following]
        if edge != LINE:  # but not inside a number such as 3.5
            in_gap &= ~np.isin(characters.take(places + 1, mode="clip"), list(b"0123456789"))
        edges[following[in_gap]] = edge
    return edges[:-1]
