"""The rules as tables: which words negation, contrast and intensifiers reach.

A rule acts on the tokens that its pattern's context matches, on one side of its word. The examples show them in
brackets. To add a rule, add a `Pattern` under its effect; `tokens/patterns.py` explains the notation.
"""

from dataclasses import dataclass
from enum import IntEnum

from ..tokens.patterns import Grammar, Pattern


class Effect(IntEnum):
    NEGATES_PRECEDING = 0
    NEGATES_FOLLOWING = 1
    INTENSIFIES = 2
    CONCEDES = 3
    SETS_BACKGROUND = 4
    SOFTENS = 5
    ADDS_CAVEAT = 6

    @property
    def acts_forward(self) -> bool:
        """Whether it acts on the tokens after its word."""
        return self in (Effect.NEGATES_FOLLOWING, Effect.INTENSIFIES, Effect.SOFTENS, Effect.ADDS_CAVEAT)


@dataclass(frozen=True)
class Rules:
    negation: bool = True
    contrast: bool = True
    intensifiers: bool = True

    def allow(self, effect: Effect) -> bool:
        if effect in (Effect.NEGATES_PRECEDING, Effect.NEGATES_FOLLOWING):
            return self.negation
        return self.intensifiers if effect in (Effect.INTENSIFIES, Effect.SOFTENS) else self.contrast


NO_RULES = Rules(negation=False, contrast=False, intensifiers=False)
_EDGES = {"CLAUSE_EDGE": "", "SENTENCE_EDGE": "", "LINE_EDGE": ""}

KOREAN = Grammar(
    classes={
        **_EDGES,
        "NOUN": "NNG NNP XR SL XPN",
        "BOUND_NOUN": "거/NNB 것/NNB 편/NNB 편/NNG 정도/NNG 적/NNB 틈/NNB 틈/NNG 새/NNG 데/NNB 점/NNG 점/NNB 리/NNB "
        "일/NNG 곳/NNG 부분/NNG 구석/NNG 필요/NNG 생각/NNG 이유/NNG 느낌/NNG 의사/NNG 만큼/NNB 법/NNB",
        "ABILITY": "수/NNB 수/NNG",
        "SEEMING": "만/NNB 듯/NNB",
        "ONE": "한/MM",
        "VERB": "VV VA",
        # These leave the meaning to the noun before them: 추천(을) 하다, 마음에 들다, 냄새가 나다.
        "LIGHT_VERB": "XSV XSA 하/VV 되/VV 들/VV 가/VV 나/VV 생기/VV 있/VV 있/VA 느끼/VV 느껴지/VV 받/VV 드리/VV 맞/VV "
        "찾/VV 보이/VV 들리/VV 남/VV 심하/VA 보/VV 듣/VV 만나/VV 겪/VV 잡/VV 잡아내/VV 찾아보/VV 와닿/VV",
        "AUXILIARY": "VX",
        "COPULA": "VCP 같/VA",
        "PARTICLE": "JX JKS JKC JKO",
        "ADVERBIAL_PARTICLE": "JKB",
        "SUFFIX": "EP XSN",
        "ADNOMINAL": "ETM",
        "NOMINAL": "ETN",
        "MANNER_ENDING": "XSM 게/EC",
        "LINKING_ENDING": "어/EC 고/EC",
        "CONNECTIVE": "EC",
        "FINAL": "EF SF",
        "QUESTION_MARK": "?/SF ??/SF ???/SF",
        "QUESTION_ENDING": "ㄴ가/EF ㄴ가/EC 은가/EF 은가/EC ㄹ까/EF ㄹ까/EC 을까/EF 을까/EC 나/EF 냐/EF 나요/EF "
        "ㄴ가요/EF ㄹ까요/EF",
        "ADVERB": "MAG NR",
        "WELL": "잘/MAG",
        "AT_ALL": "별로/MAG 전혀/MAG 그다지/MAG 딱히/MAG 절대/MAG",
        "THAN": "보다/JKB 더/MAG 이렇/VA 이렇게/MAG",
        "VERY": "정말/MAG 정말로/MAG 너무/MAG 너무나/MAG 너무너무/MAG 넘/MAG 진짜/MAG 진짜로/MAG 아주/MAG 매우/MAG "
        "완전/MAG 완전/NNG 완전히/MAG 엄청/MAG 굉장히/MAG 무척/MAG 참/MAG 되게/MAG 몹시/MAG 대단히/MAG 상당히/MAG "
        "제일/MAG 가장/MAG 진심/MAG 겁나/MAG 존나/MAG",
        "SLIGHTLY": "조금/MAG 조금/NNG 약간/MAG 약간/NNG 살짝/MAG 다소/MAG 쪼금/MAG 쬐금/MAG 가끔/MAG",
        "ONLY": "다만/MAG 다만/MAJ 단지/MAG 단/MAJ",
        "SHORT_NOT": "안/MAG 못/MAG",
        "LESS": "덜/MAG",
        "JI": "지/EC 지/EF 질/EC 치/EC 지도/EC 지는/EC 진/EC 지가/EC 지를/EC",
        "LONG_NOT": "않/VX 않/VV 않/VA 못하/VX 못하/VV 못하/VA 말/VX 말/VV 아니하/VX",
        "ABSENT": "아니/VCN 없/VA 없이/MAG 없/VX 없/VV",
        "DECREASE": "줄/VV 줄어들/VV 줄이/VV 사라지/VV 없어지/VV 없애/VV 적/VA 덜하/VA 덜하/VV 낮/VA 낮아지/VV "
        "떨어지/VV 부족하/VA 가라앉/VV",
        "DECREASE_NOUN": "감소/NNG 축소/NNG 하락/NNG 급감/NNG 둔화/NNG 저하/NNG 완화/NNG 해소/NNG 해결/NNG 부족/NNG",
        # Words of fixed phrases that negate nothing: 좋을 수밖에 없다, 손색없다; 잊을 수 없다, 여간 …지 않다.
        "IDIOM_NOUN": "밖에/JX 뿐/NNB 뿐/JX 나위/NNB 나위/NNG 밖/NNG 손색/NNG",
        "IDIOM_VERB": "잊/VV 잊히/VV 잊혀지/VV 떼/VV 여간/MAG",
        "ALTHOUGH": "지만/EC 지만/EF 다만/EC 으나/EC 다지만/EC 라지만/EC 건만/EC 지마는/EC ㄹ지언정/EC 을지언정/EC "
        "하지만/MAJ 그러나/MAJ 그런데/MAJ 근데/MAJ 그렇지만/MAJ 그래도/MAJ 그래도/MAG 그치만/MAJ",
        "WHILE": "는데/EC 은데/EC ㄴ데/EC 던데/EC 더니/EC ㄴ데도/EC 는데도/EC 은데도/EC",
    },
    phrases={
        "ANY_VERB": "VERB | DECREASE",
        "ANY_NOUN": "NOUN | DECREASE_NOUN",
        "PLAIN_ADVERB": "ADVERB | VERY | SLIGHTLY | WELL",
        "NOT_EVEN": "ONE (OTHER | NOUN | BOUND_NOUN) PARTICLE? | (ADVERB | SLIGHTLY) PARTICLE",  # 한 번도, 하나도
        "ADVERBS": "(PLAIN_ADVERB | AT_ALL | THAN){0,2} NOT_EVEN?",
        "NOUNS": "(ANY_NOUN | BOUND_NOUN){1,2} SUFFIX?",
        "SIMPLE_VERB": "ANY_NOUN LIGHT_VERB | ANY_VERB",
        "MANNER": "SIMPLE_VERB MANNER_ENDING",  # 편하게
        "OBJECT": "(SIMPLE_VERB NOMINAL | NOUNS) (PARTICLE | ADVERBIAL_PARTICLE){0,2} ADVERBS",
        "STEM": """
            MANNER? OBJECT SHORT_NOT? LIGHT_VERB
            | OBJECT ABSENT
            | (NOUNS | AT_ALL) COPULA
            | MANNER? WELL? SHORT_NOT? (ANY_VERB | LIGHT_VERB | AUXILIARY)
        """,  # 마음에 들다; 문제가 없다; 최고이다; 잘 맞다
        "AUXILIARIES": """
            SUFFIX? (LINKING_ENDING | NOMINAL | MANNER_ENDING) PARTICLE? (AUXILIARY | LIGHT_VERB)
            | ADNOMINAL SEEMING LIGHT_VERB
            | ADNOMINAL BOUND_NOUN PARTICLE? COPULA
            | SUFFIX? JI PARTICLE{0,2} LONG_NOT
        """,  # 보고 싶다; 볼 만하다; 좋은 것 같다; the inner negation of 좋지 않은 것은 아니다
        "PREDICATE": "STEM AUXILIARIES{0,3} SUFFIX{0,2}",
        "NOUN_PHRASE": "PREDICATE ADNOMINAL (NOUNS | ABILITY) | PREDICATE NOMINAL | NOUNS",  # 지루할 틈; 불편함
        "MODIFIED": """
            PARTICLE? PLAIN_ADVERB{0,2} SHORT_NOT?
            (ANY_NOUN{1,2} (PARTICLE? (ANY_VERB | LIGHT_VERB | ABSENT | COPULA))? | ANY_VERB | LIGHT_VERB | AT_ALL)
        """,
        "AMOUNT": "(ADVERBS | MANNER) (OTHER{1,3} ADVERBS)?",  # 많이, 크게, 30%
        "QUESTION": "FINAL QUESTION_MARK | SUFFIX? QUESTION_ENDING",  # 좋지 않아? and 최고가 아닌가 agree
        "NEGATION": "JI PARTICLE? LONG_NOT | PARTICLE? SHORT_NOT | SUFFIX? PARTICLE? ABSENT",
        "IDIOM": "IDIOM_VERB IN_CLAUSE{0,5}",
        "IN_CLAUSE": "not CLAUSE_EDGE SENTENCE_EDGE LINE_EDGE FINAL CONNECTIVE ALTHOUGH WHILE",
        "IN_SENTENCE": "not SENTENCE_EDGE LINE_EDGE FINAL QUESTION_MARK QUESTION_ENDING ALTHOUGH WHILE",
        "FIRST_CLAUSE": "IN_SENTENCE{1,40} (FINAL | OTHER | QUESTION_MARK){0,4} (CLAUSE_EDGE | SENTENCE_EDGE)?",
        "FILLER": "not LINE_EDGE NOUN VERB AT_ALL ABSENT LIGHT_VERB DECREASE",
        "SECOND_CLAUSE": "FILLER{0,30} (NOUN | ANY_VERB | AT_ALL | ABSENT | LIGHT_VERB)",
    },
)
KOREAN_RULES = {
    Effect.NEGATES_PRECEDING: (  # of these, the first that matches a word is the only one
        Pattern(
            "-지 않다",
            "LONG_NOT",
            "[ 좋/VA 지/EC 는/JX ] 않/VX 다/EF 좋/VA 지/EC 않/VX 나요/EF",
            preceded_by="PREDICATE JI PARTICLE{0,2} ADVERBS",
            not_preceded_by="IDIOM",
            not_followed_by="QUESTION",
        ),
        Pattern(
            "a noun and 말다",
            "LONG_NOT",
            "[ 걱정/NNG ] 말/VV 세요/EF",
            preceded_by="NOUNS PARTICLE?",
            not_preceded_by="IDIOM",
        ),
        Pattern(
            "-지 못 하다",
            "SHORT_NOT",
            "[ 좋/VA 지/EC ] 못/MAG 하/VV",
            preceded_by="PREDICATE JI PARTICLE{0,2}",
            not_preceded_by="IDIOM",
        ),
        Pattern(
            "a noun, 안 and a light verb",
            "SHORT_NOT | LESS",
            "[ 추천/NNG 은/JX ] 안/MAG 하/VV",
            preceded_by="OBJECT",
            followed_by="LIGHT_VERB",
            not_preceded_by="IDIOM",
        ),
        Pattern(
            "잘 안",
            "SHORT_NOT",
            "[ 잘/MAG ] 안/MAG 지워지/VV",
            preceded_by="WELL | MANNER",
            followed_by="ANY_VERB | AUXILIARY",
            not_preceded_by="IDIOM",
        ),
        Pattern(
            "없다 and 아니다, but not 이보다 좋을 수 없다",
            "ABSENT",
            "[ 지루하/VA ㄹ/ETM 틈/NNG 이/JKS ] 없/VA 고/EC 보다/JKB 좋/VA 을/ETM 수/NNB 없/VA",
            preceded_by="NOUN_PHRASE PARTICLE{0,2} ADVERBS PARTICLE?",
            not_preceded_by="IDIOM | THAN IN_CLAUSE{1,4} ADNOMINAL ABILITY PARTICLE?",
            not_followed_by="QUESTION",
        ),
        Pattern(
            "less of a thing",
            "DECREASE | DECREASE_NOUN",
            "[ 소음/NNG 이/JKS 많이/MAG ] 줄/VV 고/EC 냄새/NNG 는/JX 줄/VV 지/EC 않/VX",
            preceded_by="(NOUNS | SIMPLE_VERB NOMINAL) PARTICLE{0,2} AMOUNT",
            not_followed_by="LIGHT_VERB? NEGATION",
        ),
    ),
    Effect.NEGATES_FOLLOWING: (
        Pattern(
            "안, 못 and 덜",
            "SHORT_NOT | LESS",
            "안/MAG [ 예쁘/VA 어/EC 보이/VX ] 어요/EF",
            followed_by="""
                PLAIN_ADVERB?
                (ANY_NOUN{1,2} SUFFIX? (LIGHT_VERB | COPULA)? | ANY_VERB | LIGHT_VERB | AUXILIARY)
                ((LINKING_ENDING | MANNER_ENDING) (AUXILIARY | LIGHT_VERB))?
            """,
            not_preceded_by="JI",
        ),
    ),
    Effect.INTENSIFIES: (
        Pattern(
            "정말 and 너무",
            "VERY",
            "정말/MAG [ 재미/NNG 가/JKS 있/VA ] 다/EF",
            followed_by="MODIFIED",
        ),
    ),
    Effect.SOFTENS: (Pattern("조금 and 약간", "SLIGHTLY", "조금/MAG [ 작/VA ] 어요/EF", followed_by="MODIFIED"),),
    Effect.ADDS_CAVEAT: (
        Pattern("다만", "ONLY", "다만/MAG [ 값/NNG 이/JKS 비싸/VA ] 어요/EF", followed_by="IN_SENTENCE{1,40}"),
    ),
    Effect.CONCEDES: (
        Pattern(
            "-지만 and 하지만",
            "ALTHOUGH",
            "[ 값/NNG 은/JX 싸/VA ] 지만/EC 약하/VA 다/EF",
            preceded_by="FIRST_CLAUSE",
            followed_by="SECOND_CLAUSE",
        ),
    ),
    Effect.SETS_BACKGROUND: (
        Pattern(
            "-는데 and -더니",
            "WHILE",
            "[ 기대/NNG 하/XSV 었/EP ] 는데/EC 별로/MAG",
            preceded_by="FIRST_CLAUSE",
            followed_by="SECOND_CLAUSE",
        ),
    ),
}

ENGLISH = Grammar(
    classes={
        **_EDGES,
        "NOT": "not never n't cannot hardly barely scarcely neither nor nothing none nobody dont didnt isnt wasnt "
        "doesnt cant wont don't didn't doesn't isn't wasn't aren't weren't can't couldn't won't wouldn't shouldn't "
        "hasn't haven't hadn't ain't",
        "NO": "no without zero",
        "LESS": "less fewer reduced reduces lower",
        "MODIFIER": "real major big more other further longer single serious such any a an much",
        "BUT": "but however",
        "VERY": "very really so extremely absolutely totally truly utterly incredibly highly deeply completely",
        "ONLY": "only just and",  # "not only" negates nothing, and "and" ends a negation
        "EMOJI": "",
    },
    phrases={
        "WORD": "OTHER | MODIFIER",
        "IN_SENTENCE": "not SENTENCE_EDGE LINE_EDGE BUT",
        "FILLER": "not LINE_EDGE OTHER",
    },
)
ENGLISH_RULES = {
    Effect.NEGATES_FOLLOWING: (
        Pattern("not", "NOT", "not [ a very good film ] then not only good", followed_by="(WORD | VERY){1,4}"),
        Pattern(
            "no and less", "NO | LESS", "no [ real issues ] works great", followed_by="(MODIFIER | VERY){0,2} WORD"
        ),
    ),
    Effect.INTENSIFIES: (Pattern("very", "VERY", "very [ good ] film", followed_by="VERY? WORD"),),
    Effect.CONCEDES: (
        Pattern(
            "but",
            "BUT",
            "[ cheap ] but flimsy",
            preceded_by="IN_SENTENCE{1,40} SENTENCE_EDGE?",
            followed_by="FILLER{0,30} OTHER",
        ),
    ),
}
RULES = {"ko": (KOREAN, KOREAN_RULES), "en": (ENGLISH, ENGLISH_RULES)}
