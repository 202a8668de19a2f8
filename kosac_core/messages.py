"""What the core has to say to people, kept as templates so that an interface can translate and escape it."""

from collections.abc import Callable
from gettext import NullTranslations
from typing import Any

_ENGLISH = NullTranslations()


def N_(template: str) -> str:  # noqa: N802
    """Mark a literal for the message catalogue without translating it."""
    return template


class Message:
    """An English `str.format` template and its values. A value may itself be a Message."""

    def __init__(self, template: str, /, **values: Any) -> None:
        self.template = template
        self.values = values

    def _translated(self, translations: NullTranslations) -> str:
        return translations.gettext(self.template)

    def render(self, translations: NullTranslations = _ENGLISH, escape: Callable[[str], str] = str) -> str:
        def show(value: Any) -> Any:
            if isinstance(value, Message):
                return value.render(translations, escape)
            return escape(value) if isinstance(value, str) else value

        template = self._translated(translations)
        return template.format(**{name: show(value) for name, value in self.values.items()})

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"Message({self.render()!r})"


class Plural(Message):
    """A message whose wording follows `count`, which is also one of its values."""

    def __init__(self, singular: str, plural: str, /, *, count: int, **values: Any) -> None:
        super().__init__(singular, count=count, **values)
        self.plural = plural

    def _translated(self, translations: NullTranslations) -> str:
        return translations.ngettext(self.template, self.plural, int(self.values["count"]))


class KosacError(Exception):
    """Something the user can put right. The message names the cause and the remedy."""

    def __init__(self, template: str | Message, /, **values: Any) -> None:
        self.message = template if isinstance(template, Message) else Message(template, **values)
        super().__init__(str(self.message))

    def __reduce__(self) -> tuple[Any, ...]:
        """Cross from a worker process with the values still apart from the template."""
        return type(self), (self.message,)


Progress = Callable[[str, int, int], None]
"""Called with the stage (a catalogue message), the steps done and the steps in all. It may raise to stop the work."""


def quiet(stage: str, done: int, total: int) -> None:
    """The default: report to nobody."""
