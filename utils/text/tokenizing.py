"""From text to words, in any script."""

import unicodedata

import regex

from utils.text.chinese import space_chinese

_APOSTROPHES = regex.compile("[’‘ʼ´]")
# Soft hyphens, direction marks and their like. The joiners are part of Persian and Indic
# spelling, and the zero-width space parts words, so those three stay.
_INVISIBLE = regex.compile(r"(?![\u200b-\u200d])\p{Default_Ignorable_Code_Point}")
_SIGNS = regex.compile("[™℠]")  # NFKC would glue them to a word as letters
_LINK_TARGET = r"\]\([^()\x00-\x20]*\)"  # in Markdown: [text](target)
_ADDRESS = regex.compile(r"https?://[^\P{ASCII}\x00-\x20)>\]\"]+|" + _LINK_TARGET)
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+"
_WORD = regex.compile(rf"{_LETTERS}(?:['\u200c\u200d]{_LETTERS})*+")


def normalise(text: str) -> str:
    """One spelling for what reads alike: "Don’t" -> "don't", "ＣＡＦÉ" -> "café"."""
    if text.isascii():
        return text.lower()
    text = _INVISIBLE.sub("", _SIGNS.sub(" ", _APOSTROPHES.sub("'", text)))
    text = unicodedata.normalize("NFKC", text).lower().replace("i\u0307", "i")  # from Turkish İ
    return unicodedata.normalize("NFC", text)


def split_words(text: str) -> list[str]:
    """The normalised runs of letters, digits and marks, without addresses and link targets."""
    text = normalise(text)
    if text.isascii() and text.isalnum():
        return [text]
    return _WORD.findall(_ADDRESS.sub(" ", text))


def tokenize(text: str) -> list[str]:
    """The words of a text: "Don't PANIC, 我喜欢猫" -> ["don't", "panic", "我", "喜欢", "猫"]."""
    return split_words(space_chinese(text))
