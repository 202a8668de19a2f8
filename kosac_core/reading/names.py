"""What a column's name says about its contents."""

import re
from functools import lru_cache
from typing import Literal

from ..text import name_key, words_of

Role = Literal["text", "label", "class", "rating", "entry", "title", "question", "answer", "reply", "count", "other"]

# In a compound name the earlier role wins: review_id is no text and 리뷰 평점 is a rating.
_WORDS: dict[Role, str] = {
    "reply": "reply replies seller owner 답글 대댓글 사장 판매자",
    "count": "count counts cnt likes like dislikes votes vote helpful helpfulness useful funny cool thumbs upvotes "
    "views length len price age quantity qty retweets confidence prob probability freq frequency "
    "좋아요 싫어요 공감 추천수 조회 도움 개수 갯수 횟수 건수 댓글수 리뷰수 글자수 길이 가격 금액 수량 나이 연령 "
    "신뢰도 빈도",
    "other": "id idx index no num number unnamed url link image img photo date time timestamp created at year month "
    "name username nickname author writer reviewer version gender sex verified spoiler option platform source split "
    "번호 순번 연번 아이디 링크 주소 사진 이미지 날짜 일자 일시 작성일 등록일 시간 연도 이름 닉네임 작성자 "
    "상품명 제품명 영화명 성별 옵션 출처 지역 구매여부 스포일러 타임스탬프 응답자",
    "label": "label labels sentiment polarity target y recommended recommend voted liked "
    "라벨 레이블 감성 긍부정 긍정 부정 극성 정답 추천여부",
    "rating": "rating ratings rate star stars score scores point points grade overall satisfaction dissatisfaction "
    "평점 별점 점수 만족도",
    "class": "emotion class category 감정 분류 범주 카테고리 클래스 구분 유형",
    "answer": "answer answers response responses 답변 응답",
    "question": "question questions prompt 문항 질문",
    "title": "title subject headline summary description desc plot synopsis 제목 요약 설명 줄거리 소개",
    "text": "text texts review reviews document documents doc content contents comment comments sentence sentences "
    "body message tweet feedback opinion utterance phrase "
    "리뷰 댓글 내용 후기 본문 문장 텍스트 의견 한줄평 감상평 상품평 구매평 관람평 평가글 코멘트 발화",
    "entry": "ngram entry word words term token emoji 단어 어휘 표제어 표현",
}
_ROLES = {role: words.split() for role, words in _WORDS.items()}
_EXACT = {word: role for role, words in _ROLES.items() for word in words}
_HEADS: tuple[Role, ...] = ("label", "rating", "text")
_WHOLE: dict[str, Role] = {
    "평가": "rating",
    "만족불만족": "label",
    "만족여부": "label",
    "추천": "count",
    "product": "other",
    "movie": "other",
    "user": "other",
}
_REQUEST = re.compile(
    r"(?i)(적어|써|남겨|(작성|입력|말씀|기재|기술|서술|선택|평가)(해|하여)) ?주(세요|십시오|시기|시겠)"
    r"|^(\w?\d+\W+)?please (tell|describe|explain|share|rate|write|give|leave)"
)
_QUESTION = re.compile(
    r"(?i)(니까|[나가까]요|[이하]신지)\W*(\(.*\)|\[.*\])?$|^(\w?\d+\W+)?(how|what|why|which|would|d[io]d?|any)\b.*\?"
)
_ASKS_TEXT = re.compile(
    "(?i)이유|의견|자유|무엇|적어|써 ?주|남겨|작성|말씀|why|what|comment|tell|describe|explain|feedback"
)
_ASKS_RATING = re.compile("(?i)만족|추천|평가|점수|몇 ?점|얼마나|satisf|rate|likely|recommend")


def is_known(name: str) -> bool:
    """Whether this is a usual column name and nothing more."""
    return len(name) <= 40 and name_key(name) in _EXACT


def is_request(name: str) -> bool:
    """Whether this tells people how to fill in a form, as `그 이유를 적어주세요` does."""
    return len(name) <= 300 and bool(_REQUEST.search(name))


def is_question(name: str) -> bool:
    """Whether this reads as a question on a form."""
    return is_request(name) or len(name) <= 300 and bool(_QUESTION.search(name.strip()))


@lru_cache(maxsize=4096)
def role_of(name: str) -> Role | None:
    if is_question(name):
        return "text" if _ASKS_TEXT.search(name) else "rating" if _ASKS_RATING.search(name) else None
    if role := _EXACT.get(name_key(name)) or _WHOLE.get(name_key(name)):
        return role
    words = words_of(re.sub(r"[(\[].*\d.*", "", name[:100]))  # without a legend such as (1=부정 5=긍정)
    hangul = "".join(word for word in words if not word.isascii())
    if {"label", "sentiment", "emotion"} & set(words) and words[-1] in ("name", "id", "text"):
        return "label"
    if "stars" in words or hangul in ("별개수", "별갯수", "별점수"):
        return "rating"
    roles = [
        role
        for role, known in _ROLES.items()
        if any(word in words if word.isascii() else word in hangul for word in known)
    ]
    if roles and roles[0] in ("other", "label"):
        # The last word decides: Reviewer_Score is a rating and 긍정 리뷰 a text.
        for head in _HEADS:
            if any(words[-1] == word or not word.isascii() and words[-1].endswith(word) for word in _ROLES[head]):
                return head
    return roles[0] if roles else None


def match_name(wanted: str, names: list[str]) -> str | None:
    """The name that the user means: exactly, apart from case and spaces, or by its position from 1."""
    if wanted in names:
        return wanted
    alike = [name for name in names if name_key(name) == name_key(wanted) != ""]
    if len(alike) == 1:
        return alike[0]
    return {str(number): name for number, name in enumerate(names, 1)}.get(wanted.strip())
