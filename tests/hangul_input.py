"""Typing Hangul as an input method does: each syllable is composed key by key, and only then committed."""

from unicodedata import normalize

_INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
_FINALS = " ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"


def _initial(syllable):
    return _INITIALS[(ord(syllable) - ord("가")) // 588] if "가" <= syllable <= "힣" else None


def keystrokes(text):
    """For each key: the text that it commits, and the syllable that it leaves unfinished."""
    pending = ""
    for letter in text:
        if not (initial := _initial(letter)):
            yield pending + letter, ""
            pending = ""
            continue
        open_syllable = normalize("NFC", normalize("NFD", letter)[:2])
        if len(normalize("NFD", pending)) == 2 and initial in _FINALS:  # 마 + ㅅ is 맛, until a vowel makes it 마시
            yield "", chr(ord(pending) + _FINALS.index(initial))
            yield pending, open_syllable
        else:
            yield pending, initial
            yield "", open_syllable
        if letter != open_syllable:
            yield "", letter
        pending = letter


def compose(page, text, after_key):
    """Type into the focused box. The last syllable stays unfinished, as it does until a person moves on."""
    session = page.context.new_cdp_session(page)
    for committed, unfinished in keystrokes(text):
        if committed:
            session.send("Input.insertText", {"text": committed})
        if unfinished:
            session.send("Input.imeSetComposition", {"text": unfinished, "selectionStart": 1, "selectionEnd": 1})
        after_key()
    session.detach()
