"""What about a corpus will weaken a lexicon built from it."""

from kosac_core.messages import Message, Plural
from kosac_core.reading import Corpus

FEW_TEXTS = 500
FEW_PER_LABEL = 30
SKEWED = 0.8


def advice(corpus: Corpus) -> list[Message]:
    counts = corpus.label_counts
    largest, smallest = max(counts, key=counts.__getitem__), min(counts, key=counts.__getitem__)
    share = counts[largest] / len(corpus)
    notes = {
        Message(
            "Every text has the label {label}. A lexicon needs at least two labels to tell apart: "
            "check the label column, or add texts with another label.",
            label=largest,
        ): len(counts) == 1,
        Plural(
            "With only {count:,} text, accuracy figures are uncertain. "
            "At this size, starting from a lexicon works much better than counting.",
            "With only {count:,} texts, accuracy figures are uncertain. "
            "At this size, starting from a lexicon works much better than counting.",
            count=len(corpus),
        ): len(corpus) < FEW_TEXTS,
        Plural(
            "The label {label} has only {count:,} text, too few to learn much from. Add more, or leave it out.",
            "The label {label} has only {count:,} texts, too few to learn much from. Add more, or leave it out.",
            label=smallest,
            count=counts[smallest],
        ): len(corpus) >= FEW_TEXTS and counts[smallest] < FEW_PER_LABEL,
        Message(
            "{share:.0%} of the texts are {label}. Judge results by balanced accuracy, not by accuracy.",
            share=share,
            label=largest,
        ): len(counts) > 1 and share >= SKEWED,
        Message(
            "Rows that repeat an earlier text: {count:,}. They are kept, and each one counts.",
            count=corpus.duplicates,
        ): corpus.duplicates > 0,
        Message(
            "Texts that occur with more than one label: {count:,}. They are kept under each.", count=corpus.conflicts
        ): corpus.conflicts > 0,
    }
    return [note for note, applies in notes.items() if applies]
