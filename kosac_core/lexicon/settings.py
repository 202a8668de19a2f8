"""The choices that decide what a build keeps."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from .. import limits
from ..messages import N_, KosacError

CONTENT = ("NNG", "NNP", "VV", "VA", "XR", "MAG")
GRAMMATICAL = "[EJ][A-Z]+|XS[A-Z]|VCP|S[FPS][A-Z]?"
"""A regular expression for the tags of endings, particles, suffixes, the copula and plain punctuation."""
TAG_SETS = {"content": CONTENT, "content+ic": (*CONTENT, "IC"), "all": ()}
TAG_NAMES = {
    "NNG": N_("common noun"),
    "NNP": N_("proper noun"),
    "NNB": N_("bound noun"),
    "NR": N_("numeral"),
    "NP": N_("pronoun"),
    "VV": N_("verb"),
    "VA": N_("adjective"),
    "VX": N_("auxiliary verb"),
    "VCP": N_("copula"),
    "VCN": N_("negative copula"),
    "MM": N_("determiner"),
    "MAG": N_("adverb"),
    "MAJ": N_("conjunctive adverb"),
    "IC": N_("interjection"),
    "JKS": N_("subject particle"),
    "JKC": N_("complement particle"),
    "JKG": N_("possessive particle"),
    "JKO": N_("object particle"),
    "JKB": N_("adverbial particle"),
    "JKV": N_("vocative particle"),
    "JKQ": N_("quotative particle"),
    "JX": N_("auxiliary particle"),
    "JC": N_("conjunctive particle"),
    "EP": N_("pre-final ending"),
    "EF": N_("final ending"),
    "EC": N_("connective ending"),
    "ETN": N_("nominal ending"),
    "ETM": N_("adnominal ending"),
    "XPN": N_("prefix"),
    "XSN": N_("noun suffix"),
    "XSV": N_("verb suffix"),
    "XSA": N_("adjective suffix"),
    "XSM": N_("adverb suffix"),
    "XR": N_("root"),
    "SF": N_("final punctuation"),
    "SP": N_("separator"),
    "SS": N_("quotation mark"),
    "SSO": N_("opening bracket"),
    "SSC": N_("closing bracket"),
    "SE": N_("ellipsis"),
    "SO": N_("dash or tilde"),
    "SW": N_("other symbol"),
    "SB": N_("list bullet"),
    "SL": N_("Latin letters"),
    "SH": N_("Chinese characters"),
    "SN": N_("number"),
    "UN": N_("unknown"),
    "W_URL": N_("web address"),
    "W_EMAIL": N_("email address"),
    "W_HASHTAG": N_("hashtag"),
    "W_MENTION": N_("mention"),
    "W_SERIAL": N_("serial number"),
    "W_EMOJI": N_("emoji"),
    "Z_CODA": N_("added final consonant"),
    "Z_SIOT": N_("linking consonant"),
}


def parse_tags(pos_tag: str) -> tuple[str, ...]:
    """The tags meant by a set's name or a list such as `NNG,VA`. No tags means no filter."""
    if pos_tag.lower() in TAG_SETS:
        return TAG_SETS[pos_tag.lower()]
    tags = tuple(re.findall(r"[^,\s]+", pos_tag.upper()))
    if not tags or not set(tags) <= set(TAG_NAMES):
        raise KosacError(
            "Unknown tags: {tags}. Use content, content+ic, all, or tags such as NNG,VA.",
            tags=", ".join(tag for tag in tags if tag not in TAG_NAMES),
        )
    return tags


def tag_pattern(tags: Iterable[str]) -> str:
    """A regular expression for entries with at least one morpheme of these tags."""
    return f"/(?:{'|'.join(map(re.escape, tags))})(?: |$)"


def is_content_word(vocabulary: np.ndarray) -> np.ndarray:
    """For Korean tokens, whether each has a content tag. Every English word is one."""
    return np.array(["/" not in token or token.rpartition("/")[2] in CONTENT for token in vocabulary], dtype=bool)


def parse_numbers(text: str) -> tuple[int, ...]:
    try:
        return tuple(int(part) for part in re.findall(r"[^,\s]+", text))
    except ValueError:
        raise KosacError("{text} is not a list of whole numbers such as 1,2,3.", text=text) from None


@dataclass(frozen=True)
class Settings:
    """`min_freq` and `pos_tag` left as None are chosen by `resolved` to suit the corpus."""

    ngrams: tuple[int, ...] = (1, 2, 3)
    min_freq: int | None = None
    max_value_threshold: float = 0.0
    pos_tag: str | None = None
    fit: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "ngrams", tuple(sorted(set(self.ngrams))))
        if not self.ngrams or self.ngrams[0] < 1 or self.ngrams[-1] > limits.NGRAM:
            raise KosacError("Choose n-gram lengths from 1 to {most}.", most=limits.NGRAM)
        if self.min_freq is not None and self.min_freq < 1:
            raise KosacError("min_freq must be 1 or more.")
        if not 0 <= self.max_value_threshold <= 1:
            raise KosacError("The least max.prop must be from 0 to 1, such as 0.7.")
        if self.pos_tag is not None:
            parse_tags(self.pos_tag)

    def resolved(self, texts: int, language: str) -> "Settings":
        usual = 1 if texts < 100 else 2 if self.fit or texts < 5000 else 5
        tags = "all" if language == "en" else self.pos_tag or ("all" if self.fit else "content")
        return replace(self, min_freq=self.min_freq or usual, pos_tag=tags)

    def options(self) -> list[str]:
        """The same settings as options of the `build` command."""
        options = ["--ngrams", ",".join(map(str, self.ngrams)), "--min-freq", str(self.min_freq)]
        options += ["--min-prop", f"{self.max_value_threshold:g}", "--pos", str(self.pos_tag)]
        return options + ["--fit"] * self.fit
