"""From text to words, in any script that has spaces."""

import unicodedata

import regex

# One kind of apostrophe. NFKC would glue the two marks to a word as letters.
_SIGNS = str.maketrans("’‘ʼ´™℠", "''''  ")
# Soft hyphens, direction marks and their like. The joiners are part of Persian and Indic
# spelling, and the zero-width space parts words, so those three stay.
_INVISIBLE = regex.compile(r"(?![\u200b-\u200d])\p{Default_Ignorable_Code_Point}")
_LINK_TARGET = r"\]\([^()\x00-\x20]*\)"  # in Markdown: [text](target)
_EMBEDDED_FILE = r"data:[a-z0-9/+.;=-]{0,99};base64,[a-z0-9+/=]*"
_ADDRESS = regex.compile(
    rf"https?://[^\P{{ASCII}}\x00-\x20)>\]\"]+|{_LINK_TARGET}|{_EMBEDDED_FILE}"
)
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+"
_WORD = regex.compile(rf"{_LETTERS}(?:['\u200c\u200d]{_LETTERS})*+")


def normalise(text: str) -> str:
    """One spelling for what reads alike: "Don’t" -> "don't", "ＣＡＦÉ" -> "café"."""
    if text.isascii():
        return text.lower()
    text = _INVISIBLE.sub("", text.translate(_SIGNS))
    text = unicodedata.normalize("NFKC", text).lower().replace("i\u0307", "i")  # from Turkish İ
    return unicodedata.normalize("NFC", text)


def split_words(text: str) -> list[str]:
    """The normalised runs of letters, digits and marks, without addresses and link targets."""
    text = normalise(text)
    if text.isalpha() or text.isascii() and text.isalnum():
        return [text]
    return _WORD.findall(_ADDRESS.sub(" ", text))
