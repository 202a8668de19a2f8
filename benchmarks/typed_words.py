"""How many real uses a typed word finds, and how many of its hits are other words.

    python -m benchmarks.typed_words [--development] [--misses]

The oracle uses no analyser. It is a regular expression for each word: at the start of a written word, a noun followed
by nothing or by particles, or one of a predicate's conjugated stems. A hit is false if the text at that place does
not even begin with the noun or a stem. Words that share a spelling (적다, "few" and "write") are beyond this oracle.
"""

import re
import sys
from collections import Counter

import numpy as np
import pandas as pd

from kosac_core.lexicon.phrases import find_words
from kosac_core.text import normalise
from kosac_core.tokens.arrays import Tokens
from kosac_core.tokens.tokenizer import Tokenizer

from .common import DATA, header, row

# A predicate that does not end in 하다 lists its written stems after a colon.
DEVELOPMENT = {
    "하다 words": "훌륭하다 깨끗하다 친절하다 이상하다 만족하다 편하다 깔끔하다 저렴하다 불편하다 튼튼하다 "
    "좋아하다 추천하다",
    "other predicates": "예쁘다:예쁘,예뻐,예쁜,예쁠,예쁩,예쁨,예뻤 맛있다:맛있 "
    "아깝다:아깝,아까우,아까워,아까운,아까울,아까웠,아까움 질기다:질기,질겨,질긴,질김,질겼 "
    "짜증나다:짜증나,짜증난,짜증날,짜증남,짜증납,짜증났",
    "nouns": "대박 배송 가성비 재구매 강추 비추 별로 최악 냄새 사이즈 향 핏 내구성 고객센터 환불 알림",
    "names": "무신사 쿠팡 11번가 지마켓",
}
TEST = {
    "하다 words": "조잡하다 양호하다 부족하다 안전하다 정확하다 다양하다 단단하다 탄탄하다 불쾌하다 황당하다 "
    "진하다 강하다 쫀쫀하다 푹신하다 달달하다 귀찮아하다 후회하다 행복하다 신기하다 간단하다 심각하다 신속하다 "
    "불친절하다",
    "other predicates": "가볍다:가볍,가벼우,가벼워,가벼운,가벼울,가벼웠,가벼움 "
    "나쁘다:나쁘,나빠,나쁜,나쁠,나쁩,나쁨,나빴 두껍다:두껍,두꺼우,두꺼워,두꺼운,두꺼울,두꺼웠,두꺼움 "
    "어렵다:어렵,어려우,어려워,어려운,어려울,어려웠 귀찮다:귀찮 부드럽다:부드럽,부드러 "
    "만족스럽다:만족스럽,만족스러,만족스런 힘들다:힘들,힘든,힘듭,힘듦,힘드 재밌다:재밌 짧다:짧 "
    "떨어지다:떨어지,떨어져,떨어진,떨어질,떨어집,떨어짐,떨어졌 이쁘다:이쁘,이뻐,이쁜,이쁠,이쁩,이쁨,이뻤",
    "nouns": "가격 교환 할인 적립금 검색 리뷰 원단 두께 무게 색감 촉감 재고 품절 취소 문의 답변 택배 박스 용량 "
    "성능 배터리 느낌 후기 사기 이벤트 포인트 인증 렉 꽝 무료배송",
    "names": "롯데 이마트 신세계 아마존 유튜브 갤럭시 나이키 쿠팡이츠 네이버페이 스마일페이 토스 엘지 코스트코 "
    "홈플러스 인터파크 티멤버십 29cm cj",
}
_PARTICLES = (
    "들?(?:[이가은는을를도만의에과와로나랑요임]|으로|에서|에게|보다|처럼|부터|까지|이랑|이나|이라|라고|라서|이고|인데|입니다|"
    "이에요|예요|에요|네요|이네요|이다|이요|이었[가-힣]*|였[가-힣]*){0,2}"
)
_HADA = "하한할함합해했"


def oracle(listed: str) -> tuple[str, re.Pattern[str], re.Pattern[str]]:
    """The word, a pattern for its sure uses, and one for anything that may be a use."""
    word, _, written = listed.partition(":")
    if written or word.endswith("하다"):
        stems = written.split(",") if written else [word[:-2] + ending for ending in _HADA]
        sure = "|".join(stems)
        possible = [word[:-2]] if word.endswith("하다") and len(word) > 3 else stems
    else:
        sure, possible = rf"{word}(?={_PARTICLES}(?!\w))", [word]
    spaced = "|".join(" ?".join(stem) for stem in possible)
    return word, re.compile(rf"(?<!\w)(?:{sure})", re.IGNORECASE), re.compile(spaced, re.IGNORECASE)


def measure(listed: str, texts: list[str], tokens: Tokens, mistakes: Counter[str]) -> tuple[int, int, int, int, int]:
    """Sure uses, those found, hits, false hits, and uses that were hit twice."""
    word, sure, possible = oracle(listed)
    start, _, _ = find_words([word], tokens, Tokenizer())
    hits = list(zip(tokens.words.text[start].tolist(), tokens.starts[start].tolist(), strict=True))
    uses = {(number, found.start()) for number, text in enumerate(texts) for found in sure.finditer(text)}
    false = [(number, at) for number, at in hits if not possible.match(texts[number], at)]
    mistakes.update(f"missed {texts[number][at:].split()[0]}" for number, at in uses - set(hits))
    mistakes.update(f"{word} hit {texts[number][at : at + 6]}" for number, at in false)
    return len(uses), len(uses & set(hits)), len(hits), len(false), len(hits) - len(set(hits))


def main() -> None:
    shopping = pd.read_csv(DATA / "shopping/train.csv")["reviews"][:6000]
    apps = pd.read_csv(DATA / "apps/shopping-apps.csv")["review_content"].dropna()
    texts = [normalise(text) for text in pd.concat([shopping, apps]).drop_duplicates()]
    tokens, mistakes = Tokenizer().tokenize(texts), Counter[str]()
    header("Typed words", "Words", "Uses", "Found", "Words under 95%", "False hits", "Counted twice")
    for kind, listed in (DEVELOPMENT if "--development" in sys.argv else TEST).items():
        words = listed.split()
        table = np.array([measure(word, texts, tokens, mistakes) for word in words])
        uses, found, hits, false, twice = table.sum(axis=0)
        short = [
            f"{word.partition(':')[0]} {hit}/{use}"
            for word, (use, hit, *_) in zip(words, table, strict=True)
            if hit < 0.95 * use
        ]
        row(kind, len(words), uses, f"{found / uses:.1%}", ", ".join(short), f"{false / hits:.2%}", twice)
    if "--misses" in sys.argv:
        print(*(f"{count} {mistake}" for mistake, count in mistakes.most_common(100)), sep="\n")


if __name__ == "__main__":
    main()
