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
    "하다 words": "훌륭하다 깨끗하다 친절하다 이상하다 만족하다 편하다 깔끔하다 저렴하다 불편하다 튼튼하다 좋아하다 추천하다",
    "other predicates": "예쁘다:예쁘,예뻐,예쁜,예쁠,예쁩,예쁨,예뻤 맛있다:맛있 아깝다:아깝,아까우,아까워,아까운,아까울,아까웠,아까움 "
    "질기다:질기,질겨,질긴,질김,질겼 짜증나다:짜증나,짜증난,짜증날,짜증남,짜증납,짜증났",
    "nouns": "대박 배송 가성비 재구매 강추 비추 별로 최악 냄새 사이즈 향 핏 내구성 고객센터 환불",
    "names": "무신사 쿠팡 11번가 지마켓",
}
TEST = {
    "하다 words": "촉촉하다 무난하다 허접하다 꼼꼼하다 시원하다 편리하다 답답하다 부실하다 유용하다 적당하다 심하다 약하다 "
    "간편하다 불안하다 허술하다 실망하다 넉넉하다 신선하다 복잡하다 당황하다 든든하다 애매하다 지저분하다 따뜻하다",
    "other predicates": "귀엽다:귀엽,귀여우,귀여워,귀여운,귀여울,귀여웠,귀여움 괜찮다:괜찮 맛없다:맛없 얇다:얇 "
    "느리다:느리,느려,느린,느릴,느립,느림,느렸 비싸다:비싸,비싼,비쌀,비쌉,비쌈,비쌌 "
    "무겁다:무겁,무거우,무거워,무거운,무거울,무거웠,무거움 아쉽다:아쉽,아쉬우,아쉬워,아쉬운,아쉬울,아쉬웠,아쉬움 "
    "고급스럽다:고급스럽,고급스러,고급스런 어이없다:어이없 찢어지다:찢어지,찢어져,찢어진,찢어질,찢어집,찢어짐,찢어졌 "
    "빠르다:빠르,빠른,빠를,빠릅,빠름,빨라,빨랐",
    "nouns": "최고 엉망 불량 품질 포장 디자인 색상 재질 반품 쿠폰 광고 업데이트 로그인 오류 결제 착용감 유통기한 사은품 "
    "배송비 판매자 맛 굿 짱 쓰레기 장바구니 알림 상담원 마감 소음 그닥",
    "names": "네이버 에이블리 지그재그 테무 알리 다이소 옥션 카카오 로켓배송 삼성 아이폰 티몬 위메프 g마켓 컬리",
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
