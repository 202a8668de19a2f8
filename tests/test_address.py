"""A link can hold anything, and a widget must only ever be handed a value that it accepts."""

import pytest

from kosac_ui.address import decode

LABELS = ["POS", "NEG", "1"]


@pytest.mark.parametrize(
    ("text", "default", "options", "within", "expected"),
    [
        ("맛없다", "", None, None, "맛없다"),
        ("1", "POS", LABELS, None, "1"),
        ("10", 5, [5, 10], None, 10),
        ("null", None, LABELS, None, None),
        ("true", False, None, None, True),
        ("1", 0.5, None, (0, 1), 1.0),
        ('["NEG","1"]', [], LABELS, None, ["NEG", "1"]),
        ("[]", ["POS"], LABELS, None, []),
        ("[1,3]", (1, 2, 3), range(1, 6), None, (1, 3)),
        ("[0,0.7]", (0.0, 1.0), None, (0, 1), (0.0, 0.7)),
    ],
)
def test_values_come_back_with_their_types(text, default, options, within, expected):
    assert repr(decode(text, default, options, within)) == repr(expected)


@pytest.mark.parametrize(
    ("text", "default", "options", "within"),
    [
        ("NEU", "POS", LABELS, None),
        ("1", False, None, None),
        ("true", 3, None, (1, 5)),
        ("2.5", 3, None, (1, 5)),
        ("6", 3, None, (1, 5)),
        ("NaN", 0.5, None, (0, 1)),
        ('"POS"', [], LABELS, None),
        ('["POS",{}]', [], LABELS, None),
        ("[0.5]", (0.0, 1.0), None, (0, 1)),
    ],
)
def test_anything_else_is_refused(text, default, options, within):
    with pytest.raises(ValueError, match=r"."):
        decode(text, default, options, within)
