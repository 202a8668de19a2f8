"""What the core has to say to people, kept as templates so that an interface can translate and escape it."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

_COUNTED = re.compile(
    r"\{(\w+)(?::,)?\} (?:other |smaller )?(?:entries|matches|(?:text|row|line|edit|word|time|group)s)\b"
)


def N_(template: str) -> str:  # noqa: N802
    """Mark a literal for the message catalogue without translating it."""
    return template


class Message:
    """An English `str.format` template and its values. A value may itself be a Message."""

    def __init__(self, template: str, /, **values: Any) -> None:
        self.template = template
        self.values = values

    def render(self, translate: Callable[[str], str] = str, escape: Callable[[str], str] = str) -> str:
        def show(value: Any) -> Any:
            if isinstance(value, Message):
                return value.render(translate, escape)
            return escape(value) if isinstance(value, str) else value

        def agreed(found: re.Match[str]) -> str:
            """A count of one takes the singular."""
            if self.values[found[1]] != 1:
                return found[0]
            return found[0].replace("entries", "entry").replace("matches", "match").removesuffix("s")

        template = _COUNTED.sub(agreed, translate(self.template))
        return template.format(**{name: show(value) for name, value in self.values.items()})

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"Message({self.render()!r})"


class KosacError(Exception):
    """Something the user can put right. The message names the cause and the remedy."""

    def __init__(self, template: str, /, **values: Any) -> None:
        self.message = Message(template, **values)
        super().__init__(str(self.message))

    def __reduce__(self) -> tuple[Any, ...]:
        """Cross from a worker process with the values still apart from the template."""
        return partial(type(self), self.message.template, **self.message.values), ()
