"""What a column's name says about its contents."""

import re
from functools import lru_cache
from typing import Literal

from ..text import normalise

Role = Literal["text", "label", "class", "rating", "entry", "title", "reply", "count", "other"]

# In a compound name the earlier role wins: review_id is no text and 리뷰 평점 is a rating.
_WORDS: dict[Role, str] = {
    "reply": "reply replies response answer seller owner translated translation 답글 답변 대댓글 사장 판매자 번역",
    "count": "count counts cnt likes like dislikes votes vote helpful helpfulness useful funny cool thumbs upvotes "
    "views length len price age quantity qty retweets confidence prob probability "
    "좋아요 싫어요 공감 추천수 조회 도움 개수 갯수 횟수 건수 댓글수 리뷰수 글자수 길이 가격 금액 수량 나이 연령 신뢰도",
    "other": "id idx index no num number unnamed url link image img photo date time timestamp created at year month "
    "name username nickname author writer reviewer version gender sex verified spoiler option platform source split "
    "번호 순번 연번 아이디 링크 주소 사진 이미지 날짜 일자 일시 작성일 등록일 시간 연도 이름 닉네임 작성자 "
    "상품명 제품명 영화명 성별 옵션 출처 지역 구매여부 스포일러",
    "label": "label labels sentiment polarity target y recommended recommend voted liked "
    "라벨 레이블 감성 긍부정 긍정 부정 극성 정답 추천여부",
    "rating": "rating ratings rate star stars score scores point points grade overall 평점 별점 점수 만족도",
    "class": "emotion class category 감정 분류 범주 카테고리 클래스 구분 유형",
    "title": "title subject headline summary description desc plot synopsis 제목 요약 설명 줄거리 소개",
    "text": "text texts review reviews document documents doc content contents comment comments sentence sentences "
    "body message tweet feedback opinion utterance phrase "
    "리뷰 댓글 내용 후기 본문 문장 텍스트 의견 한줄평 감상평 상품평 구매평 관람평 평가글 코멘트 발화",
    "entry": "ngram entry word term token 단어 어휘 표제어",
}
_ROLES = {role: words.split() for role, words in _WORDS.items()}
_EXACT = {word: role for role, words in _ROLES.items() for word in words}
_HEADS: tuple[Role, ...] = ("label", "rating", "text")
_WHOLE: dict[str, Role] = {"평가": "rating", "추천": "count", "product": "other", "movie": "other", "user": "other"}


def key(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", normalise(name).casefold())


def words_of(name: str) -> list[str]:
    return re.findall(r"[a-z]+|[가-힣]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", normalise(name)).lower())


def is_known(name: str) -> bool:
    """Whether this is a usual column name and nothing more."""
    return len(name) <= 40 and key(name) in _EXACT


@lru_cache(maxsize=4096)
def _role(name: str) -> Role | None:
    if role := _EXACT.get(key(name)) or _WHOLE.get(key(name)):
        return role
    words = words_of(name)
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


def role_of(name: str) -> Role | None:
    return _role(name) if len(name) <= 100 else None


def unique(cells: list[str]) -> list[str]:
    """Column names from a header row: a blank becomes the column's number, a repeat gains one."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = base = " ".join(normalise(cell).split()) or str(number)
        copy = 1
        while name in names:
            copy += 1
            name = f"{base} ({copy})"
        names[name] = None
    return list(names)


def match_name(wanted: str, names: list[str]) -> str | None:
    """The name that the user means: exactly, apart from case and spaces, or by its position from 1."""
    if wanted in names:
        return wanted
    alike = [name for name in names if key(name) == key(wanted) != ""]
    if len(alike) == 1:
        return alike[0]
    return {str(number): name for number, name in enumerate(names, 1)}.get(wanted.strip())
