"""Finding installed fonts for letters that matplotlib's own font lacks."""

from functools import cache

from matplotlib import font_manager

DEFAULT = "DejaVu Sans"


@cache
def family_for(letter: str) -> str | None:
    """The name of a font that can draw this letter, or None."""
    if _has(font_manager.findfont(DEFAULT), letter):
        return DEFAULT
    for path in _system_fonts():
        if _has(path, letter):
            font_manager.fontManager.addfont(path)  # it may be newer than matplotlib's own list
            return font_manager.get_font(path).family_name
    return None


@cache
def _system_fonts() -> list[str]:
    """Regular sans-serif faces first."""
    paths = sorted(font_manager.findSystemFonts())
    return sorted(paths, key=lambda path: ("Sans" not in path, "Regular" not in path))


def _has(path: str, letter: str) -> bool:
    try:
        font = font_manager.get_font(path)
    except (OSError, RuntimeError):  # a font that FreeType cannot open
        return False
    return font.scalable and font.get_char_index(ord(letter)) != 0
