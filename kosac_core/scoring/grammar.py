"""Find what negation, contrast and intensifiers reach.

Each token becomes one letter for its grammatical class, so that the grammar is a few regular expressions that run
over a sentence and a whole corpus alike.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..tokens.arrays import Tokens

NEGATED_AFTER, NEGATED_BEFORE, BOOSTED, CONCEDED, BACKGROUND = range(5)


@dataclass(frozen=True)
class Rules:
    negation: bool = True
    contrast: bool = True
    intensifiers: bool = True


NO_RULES = Rules(negation=False, contrast=False, intensifiers=False)


def _classes(table: dict[str, str]) -> dict[str, str]:
    return {token: letter for letter, tokens in table.items() for token in tokens.split()}


_KOREAN = _classes(
    {
        "a": "안/MAG 못/MAG",
        "j": "지/EC 지/EF 질/EC 치/EC 지도/EC 지는/EC 진/EC 지가/EC 지를/EC",
        "n": "않/VX 않/VV 않/VA 못하/VX 못하/VV 못하/VA 말/VX 말/VV 아니하/VX",
        "i": "아니/VCN",
        "e": "없/VA 없이/MAG 없/VX 없/VV",
        "s": "수/NNB 수/NNG",
        "b": "거/NNB 것/NNB 편/NNB 편/NNG 정도/NNG 적/NNB 틈/NNB 틈/NNG 새/NNG 데/NNB 점/NNG 점/NNB 리/NNB 일/NNG "
        "곳/NNG 부분/NNG 구석/NNG 필요/NNG 생각/NNG 이유/NNG 느낌/NNG 의사/NNG 만큼/NNB 법/NNB",
        "1": "한/MM",
        # Verbs that leave the meaning to the noun before them: 추천(을) 하다, 마음에 들다, 냄새가 나다.
        "h": "하/VV 되/VV 들/VV 가/VV 나/VV 생기/VV 있/VV 있/VA 느끼/VV 느껴지/VV 받/VV 드리/VV 맞/VV "
        "찾/VV 보이/VV 들리/VV 남/VV 심하/VA 보/VV 듣/VV 만나/VV 겪/VV 잡/VV 잡아내/VV 찾아보/VV 와닿/VV",
        "k": "어/EC 고/EC",
        "y": "게/EC",
        "?": "?/SF ??/SF ???/SF",
        "t": "들/XSN 적/XSN 성/XSN 감/XSN",
        "c": "같/VA",
        "u": "만/NNB 듯/NNB",
        # Fixed phrases that negate nothing: 좋을 수밖에 없다, 더할 나위 없다, 손색없다.
        "o": "밖에/JX 뿐/NNB 뿐/JX 나위/NNB 나위/NNG 밖/NNG 손색/NNG",
        "O": "잊/VV 잊히/VV 잊혀지/VV 떼/VV 여간/MAG",  # nor do 잊을 수 없다, 눈을 뗄 수 없다 and 여간 …지 않다
        "Q": "ㄴ가/EF ㄴ가/EC 은가/EF 은가/EC ㄹ까/EF ㄹ까/EC 을까/EF 을까/EC 나/EF 냐/EF 나요/EF ㄴ가요/EF ㄹ까요/EF",
        "r": "보다/JKB 더/MAG 이렇/VA 이렇게/MAG",
        "w": "지만/EC 지만/EF 다만/EC 으나/EC 다지만/EC 라지만/EC 건만/EC 지마는/EC ㄹ지언정/EC 을지언정/EC",
        "v": "는데/EC 은데/EC ㄴ데/EC 던데/EC 더니/EC ㄴ데도/EC 는데도/EC 은데도/EC",
        "W": "하지만/MAJ 그러나/MAJ 그런데/MAJ 근데/MAJ 그렇지만/MAJ 그래도/MAJ 그래도/MAG 그치만/MAJ",
        "B": "정말/MAG 정말로/MAG 너무/MAG 너무나/MAG 너무너무/MAG 넘/MAG 진짜/MAG 진짜로/MAG 아주/MAG 매우/MAG "
        "완전/MAG 완전/NNG 완전히/MAG 엄청/MAG 굉장히/MAG 무척/MAG 참/MAG 되게/MAG 몹시/MAG 대단히/MAG 상당히/MAG "
        "제일/MAG 가장/MAG 진심/MAG 겁나/MAG 존나/MAG",
        "G": "잘/MAG",
        "Z": "별로/MAG 전혀/MAG 그다지/MAG 딱히/MAG 절대/MAG",
    }
)
_KOREAN_TAGS = _classes(
    {
        "N": "NNG NNP XR SL XPN",
        "V": "VV VA",
        "h": "XSV XSA",
        "x": "VX",
        "c": "VCP",
        "p": "JX JKS JKC JKO",
        "q": "JKB",
        "t": "EP XSN",
        "d": "ETM",
        "g": "ETN",
        "y": "XSM",
        "M": "MAG NR",
        "f": "EC",
        ".": "EF SF",
    }
)
_ENGLISH = _classes(
    {
        "a": "not no never n't cannot without hardly barely scarcely neither nor nothing none nobody dont didnt isnt "
        "wasnt doesnt cant wont",
        "w": "but however",
        "B": "very really so extremely absolutely totally truly utterly incredibly highly deeply completely",
        "o": "only just and",
    }
)


def _korean_classes(vocabulary: np.ndarray) -> np.ndarray:
    letters = (_KOREAN.get(token) or _KOREAN_TAGS.get(token.rpartition("/")[2], "_") for token in vocabulary)
    return np.frombuffer("".join(letters).encode(), dtype=np.uint8)


def _english_classes(vocabulary: np.ndarray) -> np.ndarray:
    letters = ("a" if token.endswith("n't") else _ENGLISH.get(token, "V") for token in vocabulary)
    return np.frombuffer("".join(letters).encode(), dtype=np.uint8)


def _back(*parts: str) -> str:
    """A sequence, written in reading order, for matching from right to left."""
    return "(?:" + "".join(reversed(parts)) + ")"


def _either(*choices: str) -> str:
    return "(?:" + "|".join(choices) + ")"


_ADVERBS = _back("[MBGZr]{0,2}", _either(_back("1", "[_Nb]", "p?"), _back("M", "p")) + "?")  # 전혀, 한 번도, 하나도
_NOUN = _back("[Nb]{1,2}", "t?")
_SIMPLE = _either(_back("N", "h"), "V")
_MANNER = _back(_SIMPLE, "y")  # 편하게
_OBJECT = _back(_either(_back(_SIMPLE, "g"), _NOUN), "[pq]{0,2}", _ADVERBS)
_STEM = _either(
    _back(_MANNER + "?", _OBJECT, "a?", "h"),  # 지루하다, 마음에 들다
    _back(_OBJECT, "[ei]"),  # 문제가 없다, under a second negation
    _back(_either(_NOUN, "Z"), "c"),  # 최고이다
    _back(_MANNER + "?", "G?", "a?", "[Vhx]"),
)
_AUXILIARY = _either(
    _back("t?", "[kgy]", "p?", "[xh]"),  # 보고 싶다, 좋기는 하다
    _back("d", "u", "h"),  # 볼 만하다
    _back("d", "b", "p?", "c"),  # 좋은 것 같다
    _back("t?", "j", "p{0,2}", "n"),  # an inner negation: 좋지 않은 것은 아니다
)
_PREDICATE = _back(_STEM, _AUXILIARY + "{0,3}", "t{0,2}")
_CLAUSE_NOUN = _either(
    _back(_PREDICATE, "d", _either(_NOUN, "s")),  # 지루할 틈, 좋은 것
    _back(_PREDICATE, "g"),  # 불편함
    _NOUN,
)
_NOT_ASKING = r"(?<!\?\.)(?<!Q)(?<!Qt)"  # 좋지 않아? and 최고가 아닌가 agree
_NEGATED_AFTER = [
    re.compile(f"{negator}(?![^|.fwv]{{0,5}}O)(?=({scope}))")
    for negator, scope in [
        (_NOT_ASKING + "n", _back(_PREDICATE, "j", "p{0,2}", _ADVERBS)),  # -지 않다, -지 못하다, -지 말다
        ("n", _back(_NOUN, "p?")),  # 걱정 마세요
        ("a", _back(_PREDICATE, "j", "p{0,2}")),  # -지 못 하다
        ("(?<=h)a", _OBJECT),  # 추천 안 해요
        ("(?<=[Vx])a", _either("G", _MANNER)),  # 잘 안 지워져요
        (
            _NOT_ASKING + "[ie]",
            "(?!p?sd.{1,4}r)" + _back(_CLAUSE_NOUN, "p{0,2}", _ADVERBS, "p?"),
        ),  # but 이보다 좋을 수 없다 praises
    ]
]
_FORWARD = {
    "ko": [
        (NEGATED_BEFORE, re.compile("(?<!j)a(?=([MBG]?(?:N{1,2}t?[hc]?|[Vhx])(?:[ky][xh])?))")),
        (BOOSTED, re.compile("B(?=(p?[MBG]{0,2}a?(?:N{1,2}(?:p?[Vhec])?|[VhZ])))")),
    ],
    "en": [(NEGATED_BEFORE, re.compile("a(?=([VB]{1,4}))")), (BOOSTED, re.compile("B(?=(B?V))"))],
}
_CONTRAST = re.compile(r"[wvW](?=[^|]{0,30}?[NVZSeh])")
_CLAUSE = re.compile(r"[._?]{0,4}[^|.?QwvW]{1,40}")


def _class_string(tokens: Tokens, language: str) -> np.ndarray:
    classes = tokens.per_token(_korean_classes if language == "ko" else _english_classes)
    if language == "ko":  # 좋잖아 is analysed as 좋지 않아, but agrees
        classes[1:][(classes[1:] == ord("n")) & (tokens.starts[1:] < tokens.ends[:-1])] = ord("_")
    else:  # punctuation is not a token, and shows as a gap
        classes[1:][(classes[1:] == ord("V")) & (tokens.starts[1:] > tokens.ends[:-1] + 1)] = ord("S")
    return classes


def _scopes(forward: str, language: str, rules: Rules) -> Iterator[tuple[int, int, int, int]]:
    backward, last = forward[::-1], len(forward) - 1
    for kind, pattern in _FORWARD[language]:
        if rules.intensifiers if kind == BOOSTED else rules.negation:
            for found in pattern.finditer(forward):
                yield kind, found.start(), *found.span(1)
    if rules.negation and language == "ko":
        taken = set()
        for pattern in _NEGATED_AFTER:
            for found in pattern.finditer(backward):
                if (word := last - found.start()) not in taken:
                    taken.add(word)
                    yield NEGATED_AFTER, word, last + 1 - found.end(1), word
    if rules.contrast:
        for found in _CONTRAST.finditer(forward):
            word = found.start()
            if clause := _CLAUSE.match(backward, last + 1 - word):
                yield BACKGROUND if found[0] == "v" else CONCEDED, word, last + 1 - clause.end(), word + 1


def find_scopes(tokens: Tokens, language: str, rules: Rules) -> np.ndarray:
    """Four rows, with a column per rule applied: its kind, the token that sets it off, and its start and stop."""
    if rules == NO_RULES:
        return np.empty((4, 0), dtype=np.int64)
    marked = np.insert(_class_string(tokens, language), tokens.offsets[1:], ord("|"))
    scopes = np.array(list(_scopes(marked.tobytes().decode(), language, rules)), dtype=np.int64).reshape(-1, 4).T
    scopes[1:] -= np.searchsorted(tokens.offsets[1:] + np.arange(len(tokens)), scopes[1])  # the bars before each
    return scopes


def count_negations(tokens: Tokens, language: str) -> np.ndarray:
    """How many negators in each text negate something."""
    words = np.unique(find_scopes(tokens, language, Rules(contrast=False, intensifiers=False))[1])
    return np.bincount(tokens.words.text[words], minlength=len(tokens))
