"""Text is text: whatever prose mentions, it keeps every word."""

import textwrap
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import contents, expected, table

from utils.errors import CourseWarning
from utils.text import read_corpus, tokenize


def each(template, count=12):
    return "".join(template.format(n=n + 1) + "\n" for n in range(count))


ENTRY = 2 * "We walked down to the mill, and the miller showed us how the great wheel turns. "
PROSE = {
    "diary with a time before each entry": each("1950-05-{n:02} 21:30 " + ENTRY),
    "diary with two entries a day": each(
        f"1950-05-{{n:02}} 07:30 {ENTRY}\n1950-05-{{n:02}} 21:30 {ENTRY}"
    ),
    "programme": each("{n:02}:00-{n:02}:45 How mills work (Ann Lee)"),
    "logs in fences": each(
        "This prints:\n```\n" + "2024-05-06 10:{n:02}:00 INFO done\n" * 4 + "```"
    ),
    "diary with a time in brackets": each("[1950-05-{n:02} 21:30] " + ENTRY),
    "diary with a weekday first": each("Monday {n:02}/05/1950: Rain again."),
    "diary with a weekday last": each("1950-05-{n:02} Monday: Rain again."),
    "diary with a mood": each("1950-05-{n:02} Mood: good. " + ENTRY),
    "diary with titles": each("1950-05-{n:02} 21:30\nThe mill\n" + ENTRY),
    "diary with many entries a day": each("1950-05-06 21:{n:02}\nRain again."),
    "Chinese diary with the weather": each(
        "1950年5月{n}日 21:30 星期一 晴\n"
        + 2 * "今天我们走到了老磨坊，主人给我们看大水车是怎样转起来的。"
    ),
    "a log, then what it means": each("2024-05-06 10:{n:02}:00 ERROR lost", 25)
    + each(f"{ENTRY} {ENTRY}", 20),
    "JSON, then what it means": each('  "key{n}": "a value of some length",', 40) + each(ENTRY),
    "a long example of JSON": "It prints:\n" + each('  "key{n}": "a value of some length",', 40),
    "about parts of speech": each("The tag NN marks a noun, and VB a verb. " + 3 * ENTRY),
    "stanzas that are sentences": each(
        "We took the path that runs beside the mill\nand heard the water working at the wheel\n"
        "until the sun dropped over a hill\nand left the river shining just like steel.\n"
    ),
    "diary": each("On May {n}, 19{n:02}, we walked down to the old mill."),
    "diary with times": each("On May {n}, 1950, at 10:{n:02} we walked down to the mill."),
    "sums": each("The town then had a population of {n},400"),
    "results": each("The winner came home in 2:{n:02}:59."),
    "semicolons": each("He came late to the fair; {n}; and he left it early"),
    "table and prose": "| name | year | note |\n|---|---|---|\n"
    + each("| Ann van Lee | 19{n:02} | drew a map of the coast |", 40)
    + "\nThese people all lived by the sea.\n",
    "prose, then tabs": "Our people\nAll of them lived by the sea.\nname\tyear\tnote\n"
    + each("Ann\t19{n:02}\tdrew a map of the coast", 60),
    "tabs, then prose": each("Ann\t19{n:02}\tdrew a map of the coast", 60) + "That is all.\n",
    "examples of JSON": '{"a": 1}\n{"text": "some words here"}\nEach line above is a record.\n',
    "a record and its meaning": '{"a": 1} is an object with one key\n',
    "tags": "Put `<style>` at the top, and end with `</style>`.\nA <title>names</title> the tab.\n",
    "opens with html": "<html> opens a page.\nA <script> may follow.\nIt ends with </html>\n",
    "opens with a page": "<!DOCTYPE html>\n<html><title>Hi</title></html>\nThat is a whole page.\n",
    "opens with tags in a row": "<html> <head> and <script> are tags.\n" + each("So {n}.", 40_000),
    "opens and ends with a tag": "<!DOCTYPE html>\n<html> is next, then <style>.\nEnd with </html>",
    "a page, then prose": "<html><title>Hi</title></html>\nThat page ends as all do, with </html>",
    "release notes": each("Released 2020-05-{n:02}\nThe mill runs again."),
    "sections": each("4.1.{n} Scope: the mill and its land."),
    "versions": each("Version 2.1.{n}: the mill runs again."),
    "bold terms": each("__Term{n}__ is a word for it."),
    "diary with numeric dates": each("1950-05-{n:02}: We walked down to the mill."),
    "diary under date and time": each("1950-05-{n:02} 21:30\nRain again.\n"),
    "diary under weekdays": each("Monday, May {n}, 1950, 9:30 PM\nWeather{n}: rain.\n"),
    "diary under headings": each("## Tue {n} May 1950, 21:30:05\nRain again."),
    "diary under day and hour": each("Friday 9:{n:02} pm\nRain again."),
    "Chinese diary": each("1950年5月{n}日 21:30 星期一\n今天下了第{n}场雨\n"),
    "baskets with sizes": each("shirt{n}_xl cap_m socks{n}_s coat_XL"),
    "baskets with units": each("rice{n}/kg milk/l oil{n}/ml eggs(box)"),
    "baskets with colours": each("shirt{n}_navy cap_violet socks{n}_red"),
    "play with tabs": each("MIRA\tWho is there at this hour?\nOld Tom:\tOnly the wind, my dear."),
    "play with numbered parts": each("1st Witch\tWhen shall we meet?\nGuard 2\tNot for a while."),
    "Chinese play with tabs": each("小明\t你今天为什么来得这么晚？\n\t我已经等了很久很久了。"),
    "times after each entry": each("Meeting{n} 9:{n:02} AM"),
    "baskets of two": each("milk|tea{n}\ntea{n}|milk\nrye{n}|tea{n}\nbun{n}|tea{n}"),
    "a tag on each line": each("<b>Bold</b> is one way, and <br> breaks line {n}."),
    "a break in a word": "Write one<br>two to break the line, or end it with <br>\n",
    "examples of a log": each("2024-05-06 10:{n:02}:00 INFO started", 3)
    + each("Each of those lines tells when job {n} began."),
    "names of files": each("notes{n}/mill.txt maps{n}/coast.png old_letters.zip ./index.html"),
    "goods in capitals": each("GOODS{n}_MILK RYE_BREAD OLD{n}_TEA"),
    "entities": "Write &amp; for an ampersand, and &lt; for the other sign.\n",
    "inequalities": "If t<a s=2 then u>1 holds.\nThe mean <p> grows while i<b k=k+1 and j>0.\n",
    "indented": each("\tThis paragraph starts with a tab, as do {n} others."),
    "poem": each("The tide comes in, the tide goes out again,\nAnd gulls go wheeling over it."),
    "poem in lower case": each(
        "the tide comes in and covers all the sand,\nand gulls go wheeling over it all day,\n"
        "while fishing boats come slowly back to land,\nand lamps are lit along the little bay.\n"
    ),
    "play": each("MIRA: Who is there?\nTOM: [aside] Only the wind.\n[Exit TOM]"),
    "verses": each("3:{n:02} And they went down to the sea."),
    "timetable": each("{n}:30 Breakfast in the hall"),
    "references": each('[{n}] "How mills work", 1950.'),
    "timetable with bars": each("Room {n} | How mills work | 10:{n:02}"),
    "table without outer bars": each("Room {n} | How mills work | 1950-05-06 10:{n:02}"),
    "tracks": each("Song for the road (3:{n:02})"),
    "list": each("{n}. fruit/apple{n} and/or dairy/milk{n}"),
    "Chinese": each("2024年5月{n}日，我们去了海边。\n床前明月光，疑是地上霜。"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["a.txt", "a.md", "no suffix"])
@pytest.mark.parametrize("kind", PROSE)
def test_prose_is_read_untouched_and_without_a_word_said(saved, kind, name):
    assert contents(read_corpus(saved(PROSE[kind], name), 1)) == expected(PROSE[kind])


MENTIONS = """the river rose all night , ; | 12,400 1921, 3.5 10:30 x<a y=3 z>0 <p> </p> <b>so</b>
<br> <html> </html> <script> </script> <!-- --> <doc> </doc> &amp; &lt; R&D " {"a": 1} and/or"""
sentences = st.lists(st.sampled_from(MENTIONS.split()), min_size=1, max_size=12).map(
    lambda words: f"{' '.join(words)} it says."
)
paragraphs = st.lists(sentences, min_size=1, max_size=6).map(" ".join)


@given(
    st.lists(paragraphs, min_size=1, max_size=8),
    st.integers(1, 4),
    st.sampled_from([50, 72, 10_000]),
    st.sampled_from(["\n", "\n\n"]),
    st.sampled_from(["a.txt", "a.md", "notes"]),
)
def test_prose_that_is_read_keeps_every_word(tmp_path_factory, prose, repeats, width, gap, name):
    text = gap.join(textwrap.fill(paragraph, width) for paragraph in prose * repeats)
    (path := tmp_path_factory.getbasetemp() / name).write_bytes(text.encode())
    with warnings.catch_warnings(action="ignore", category=CourseWarning):
        corpus = read_corpus(path, 1)
    assert [corpus.words[i] for i in corpus.ids] == tokenize(text)


def test_all_that_is_dropped_or_joined_is_counted_in_one_line(saved, tmp_path):
    paragraph = "the river rose all night and the road was closed. " * 6
    for name in "a.txt", "b.txt":
        saved("\n\n".join([textwrap.fill(paragraph, 64)] * 3), name)
    saved(table([["Our reviews"], ["id", "text"], *enumerate(["a fine<br>old inn"] * 4)]), "c.csv")
    with pytest.warns(CourseWarning) as caught:
        read_corpus(tmp_path, 1)
    assert [str(warning.message) for warning in caught] == [
        "joined wrapped prose (24 lines); left out a table's title (1 row); left out markup "
        "(4 tags); took the column 'text' (4 rows). plain=True takes the text as it stands"
    ]
