import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from utils.text import tokenize


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("caf\u00e9 cafe\u0301 CAFE\u0301", "café"),
        ("Dog DOG dog, “dog” **dog** _dog_ Ｄｏｇ Dog™", "dog"),
        ("don't don’t DON’T 'don't' don´t", "don't"),
        ("a\u00a0a\u3000a\u2009a\u200ba\ta", "a"),
        ("office o\ufb03ce of\u00adfice \ufeffoffice office\u200e", "office"),
        ("İstanbul istanbul", "istanbul"),
    ],
)
def test_spellings_that_read_alike_are_one_word(text, word):
    words = tokenize(text)
    assert set(words) == {word} and len(words) == len(text.replace("\u200b", " ").split())


@pytest.mark.parametrize(
    "text", ["हिन्दी भाषा", "ที่นี่ ง่าย", "كَتَبَ الوَلَدُ", "می\u200cخواهم", "தமிழ் மொழி"]
)
def test_no_word_is_cut_at_a_mark(text):
    assert tokenize(text) == text.split()


def test_markdown_leaves_its_words():
    text = "## A *title*\n- [the link](https://example.org/a_b?c=1), `code` | 1990 well-known"
    assert tokenize(text) == ["a", "title", "the", "link", "code", "1990", "well", "known"]
    links = "![a map](img/map.png) [notes](../my_notes.md#top) [1] (an aside) [2](not a link)"
    assert " ".join(tokenize(links)) == "a map notes 1 an aside 2 not a link"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("我们喜欢学习，他们喜欢音乐。", "我们 喜欢 学习 他们 喜欢 音乐"),
        ("我们使用Python训练模型", "我们 使用 python 训练 模型"),
        ("我们使用 Python 训练模型", "我们 使用 python 训练 模型"),
        ("今天天气很好 我们一起去公园", "今天天气 很 好 我们 一起 去 公园"),
        ("请看https://example.org/a这个网站", "请 看 这个 网站"),
        ("我们喜欢\u2f24海", "我们 喜欢 大海"),
        ("他穿着T恤去做b超，U盘在4S店", "他 穿着 t恤 去 做 b超 u盘 在 4s店"),
        ("他说I'm用了3.5个used盘", "他 说 i'm 用 了 3 5 个 used 盘"),
        ("臺灣的颱風季節從七月開始", "臺灣 的 颱風 季節 從 七月 開始"),
        ("房間很乾淨，服務員非常熱情", "房間 很 乾淨 服務員 非常 熱情"),
        ("私は大学でデータベースを学ぶ。", "私 は 大学 で データベース を 学ぶ"),
        ("選挙、経済を学ぶ", "選挙 経済 を 学ぶ"),
        ("ฉันชอบกินข้าว ที่ร้านอาหารใกล้บ้าน", "ฉัน ชอบ กิน ข้าว ที่ ร้าน อาหาร ใกล้ บ้าน"),
    ],
)
def test_scripts_without_spaces_are_segmented(text, words):
    assert tokenize(text) == words.split()


@pytest.mark.parametrize(
    "text",
    [
        "我 喜欢 机器学习 和 深度学习 。",
        "他 穿 t恤 唱 卡拉ok",
        "我 在 学\n机器学习\n你 也 在 学",
        "私 は 毎朝 新聞 を 読み ます",
        "お茶 と 飲み物 を 買っ た",
        "データベース システム を 使う",
        "ฉัน ชอบ ข้าวผัด ร้านอาหาร",
    ],
)
def test_text_that_is_already_split_stays_so(text):
    assert tokenize(text) == text.replace("。", "").split()


def test_a_sentence_among_split_lines_is_still_segmented():
    assert tokenize("我 在 学\n你 也 学\n我们喜欢学习他们喜欢音乐")[6:9] == ["我们", "喜欢", "学习"]


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_gives_clean_words(text):
    for word in tokenize(text):
        assert word.split() == [word]
        assert unicodedata.is_normalized("NFC", word)
        word.encode()  # no lone surrogate
