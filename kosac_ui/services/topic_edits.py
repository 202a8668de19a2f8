"""Changes to a set of topics. Each returns a new set, in which a word that was given to one topic has left the rest."""

from collections.abc import Iterable

from kosac_core.messages import KosacError
from kosac_core.topics import TopicSet, clean_topics, spelling


def put(topics: TopicSet, name: str, words: str | Iterable[str], *, replacing: str | None = None) -> TopicSet:
    """Add a topic, or rename one and change its words. A topic that loses its last word goes."""
    ((name, words),) = clean_topics({name: words}).items()
    if name in topics and name != replacing:
        raise KosacError("There is already a topic called {name}. Choose another name, or merge the two.", name=name)
    taken = set(map(spelling, words))
    rest = {other: [word for word in own if spelling(word) not in taken] for other, own in topics.items()}
    return clean_topics({**{other: own for other, own in rest.items() if own and other != replacing}, name: words})


def merge(topics: TopicSet, name: str, other: str) -> TopicSet:
    return put(topics, name, [*topics[name], *topics[other]], replacing=name)


def split(topics: TopicSet, name: str, words: list[str]) -> TopicSet:
    """Give some of a topic's words a topic of their own, named after the first that is not the old name."""
    rest = [word for word in topics[name] if word not in words]
    if not words or not rest:
        raise KosacError("Choose some of the topic's words, and leave it at least one.")
    if name in words:
        words, rest = rest, words
    return put(topics, words[0], words)


def drop(topics: TopicSet, name: str) -> TopicSet:
    return {other: words for other, words in topics.items() if other != name}
