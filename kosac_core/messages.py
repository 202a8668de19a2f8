"""What the core has to say to people, kept as templates so that an interface can translate and escape it."""

from collections.abc import Callable
from functools import partial
from typing import Any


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

        return translate(self.template).format(**{name: show(value) for name, value in self.values.items()})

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
