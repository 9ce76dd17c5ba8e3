"""Text in a frame gives the text alone, or a message that shows the frame."""

import bz2
import html
import json
import re

import pandas as pd
import pytest
from samples import contents, expected

from utils.errors import CourseError
from utils.text import read_corpus

pytestmark = pytest.mark.filterwarnings("ignore:.*takes the text as it stands")

ARTICLES = {
    "Otter": "An otter lives by a river.\nIt eats fish & crabs.",
    "Title (HTML)": "The <title> element holds the content of the tab.",
    "Redirected page": "",
    "水獭": "水獭生活在河边，喜欢吃鱼。",
}


def document(title, text):
    opening = f'<doc id="7" url="https://example.org/wiki?curid=7" title="{title}">'
    return f"{opening}\n{title}\n\n{html.escape(text, quote=False)}\n\n</doc>\n"


def record(title, text):
    fields = {"id": "7", "url": "https://example.org/7", "title": title}
    return json.dumps(fields | {"text": html.escape(text, quote=False)}) + "\n"


@pytest.mark.parametrize("suffix", ["", ".bz2"])
@pytest.mark.parametrize("form", [document, record])
def test_a_folder_of_wikiextractor_gives_the_text_alone(saved, tmp_path, form, suffix):
    long = ("River", "A river flows down to the sea.\n" * 10_000)  # more than a block
    files = [list(ARTICLES.items()), [long, *ARTICLES.items()], [("Otter", ARTICLES["Otter"])]]
    for n, articles in enumerate(files):
        data = "".join(form(*article) for article in articles).encode()
        saved(bz2.compress(data) if suffix else data, f"AA/wiki_0{n}{suffix}")
    parts = [f"{title}\n{text}" if form is document else text for title, text in sum(files, [])]
    assert contents(read_corpus(tmp_path, 1)) == expected("\n".join(parts))


NEWS = (
    "<doc>\n<url>http://example.org/{n}.html</url>\n<docno>c3f{n}-69a</docno>\n"
    "<contenttitle>小猫回家</contenttitle>\n<content>小猫在院子里睡觉。</content>\n</doc>\n"
)
RECORDS = {
    "news": (NEWS, "小猫回家\n小猫在院子里睡觉。"),
    "news on one line": (NEWS.replace("\n", ""), "小猫回家\n小猫在院子里睡觉。"),
    "capitals": (
        "<DOC>\n<DOCNO> AB-{n} </DOCNO>\n<DATE>2020-01-02 10:00</DATE>\n<TEXT>\n<P>Rain fell.</P>\n"
        "</TEXT>\n</DOC>\n",
        "Rain fell",
    ),
    "sentences": ("<s> the cat sleeps </s>\n", "the cat sleeps"),
    "quoted data": ("<a><b2><![CDATA[the <b>old</b> cat]]></b2></a>\n", "the old cat"),
}


@pytest.mark.parametrize("prolog", ["", '<?xml version="1.0"?>\n'])
@pytest.mark.parametrize("kind", RECORDS)
def test_tags_round_each_record_are_taken_off(saved, kind, prolog):
    form, text = RECORDS[kind]
    path = saved(prolog + "".join(form.format(n=n) for n in range(5)), "corpus.dat")
    assert contents(read_corpus(path, 1)) == expected(f"{text}\n" * 5)


FRAMES = {
    "chat": "[2024-05-06, 9:{n}:02 AM] Ann: is the shop open\n",
    "chat with a dash": "6/5/24, 21:{n} - Ann Lee: is the shop open\nand when does it close\n",
    "chat under a heading": "2024-05-06 9:{n}:02 小明(10001)\n今天开门吗\n\n",
    "sender first": "小明 2024年5月6日 09:{n}\n今天开门吗\n\n",
    "sender and brackets": "Ann Lee, [06.05.2024 09:{n}]\nis the shop open\n\n",
    "date alone": "2024-05-{n} Ann Lee: is the shop open\n",
    "sender and date": "Ann (06/{n}/2024): is the shop open\n",
    "sender and time": "Ann Lee  9:{n} AM\nis the shop open\n\n",
    "sender and today": "ann_lee — Today at 9:{n} PM\nis the shop open\n",
    "month by name": "6 May 2024, 09:{n} - Ann: is the shop open\n",
    "month by name, no comma": "6 May 2024 09:{n} - Ann: is the shop open\n",
    "sender and a date in words": "Ann, [May 6, 2024 at 9:{n} AM]\nis the shop open\n\n",
    "dots in the time": "06/05/24 09.{n} - Ann: is the shop open\n",
    "a word before the time": "6.5.2024 klo 9.{n} - Ann: is the shop open\n",
    "an h in the time": "2024-05-06 09 h {n} - Ann: is the shop open\n",
    "Korean date": "2024년 5월 6일 오후 9:{n}, Ann : is the shop open\n",
    "direction marks in the date": "6/5\u200f/2024، 9:{n} م - Ann: is the shop open\n",
    "sender and time in brackets": "[Ann] [9:{n} AM] is the shop open\n",
    "sender and weekday": "Ann, Mon 9:{n} AM\nis the shop open\n",
    "sender and seconds": "Ann Lee (00:04:{n}):\nis the shop open\n\n",
    "sender above the time": "Ann\n2024-05-06 09:{n}\nis shop number {n} open\n\n",
    "time in bold": "- **09:{n}** Ann: is the shop open\n",
    "seconds of a transcript": "[{n}.00s -> {n}.90s] The bus is late.\n",
    "web log": '10.0.0.1 - - [06/May/2024:09:{n}:02 +0000] "GET / HTTP/1.1" 200\n',
    "made-up separators": "{n}_!_101_!_news_travel_!_The bus is late, so we walk to the shop._!_\n",
    "a tree": "(S (DT The) (NN bus{n}) (VBZ stops) (RB here))\n",
    "labels and lemmas": "Buses{n}/NNS/bus were/VBD/be late/JJ/late\n",
    "printed pairs": "[('bus{n}', 'NN'), ('stops', 'VBZ'), ('here', 'RB')]\n",
    "a row for each token": "# id = {n}\n1\tBus\tbus\tNOUN\t_\t2\n2\tstops\tstop\tVERB\t_\t0\n\n",
    "one message a day": "5/{n}/24, 9:05 PM - Ann: is the shop open, and is there still bread\n",
    "a nightly log": "2024-05-{n} 02:00:06 INFO The backup finished without errors after a while\n",
    "a number below the time": "May 6, 2024  9:{n}:02 PM\n+15550100\nis shop number {n} open?\n\n",
    "an id before the time": "1391135885189488{n} 2024-05-06 09:05:07 UTC <ann> is the shop open\n",
    "a level": "WARNING:root:job {n} is late\n",
    "a level in brackets": "[INFO] job {n} is late\n",
    "seconds since the start": "[   {n}.370000] the job is late\n",
    "seconds since 1970": "17149868{n} ann: is the shop open\n",
    "keys": "review/score: {n}\nreview/text: the bus was on time\n\n",
    "names marked": "Bus{n} B-ORG\nstops O\nin O\nYork B-LOC\n\n",
    "channel": "09:{n} <ann> is the shop open\n",
    "log": "May  6 09:{n}:02 host cron: the job is done\n",
    "subtitles": "{n}\n00:00:{n},000 --> 00:00:{n},900\nThe bus is late.\nThen we walk.\n\n",
    "web subtitles": "00:{n}.000 --> 00:{n}.900\nThe bus is late.\n\n",
    "styled subtitles": "Dialogue: 0,0:00:{n}.00,0:00:{n}.90,Default,,0,0,0,,The bus is late.\n",
    "older styled subtitles": "Dialogue: Marked=0,0:00:{n}.00,0:00:{n}.90,A,,0,0,0,,It is late\n",
    "sender below the time": "May 6, 2024  9:{n}:02 PM\nAnn Lee\nis the shop open\n\n",
    "sender and text below the time": "2024-05-06 9:{n}\n小明：今天开门吗\n",
    "subtitles by tenths": "[{n}0][{n}9]The bus is late.\n",
    "subtitles by frames": "{{{n}0}}{{{n}9}}The bus is late.\n",
    "R's table with spaces": '"{n}" "Ann Lee" "The bus is late, so we walk." 2.5\n',
    "an e-reader's clippings": "The Mill (Lee, Ann)\n- Your Highlight on page {n} | Location "
    "170-171 | Added on Wednesday, 1 May 2024 09:{n}:02\n\nThe bus is late.\n==========\n",
    "Chinese clippings": "磨坊 (小明)\n- 您在位置 #{n}0-{n}2的标注 | 添加于 2024年5月6日星期一 "
    "下午9:{n}:02\n\n今天开门吗\n==========\n",
    "lyrics": "[01:{n}.50]The bus is late\n",
    "transcript": "0:{n}\nso the bus was late again\n",
    "labelled lines": "__label__good the bus was on time {n}\n",
    "parts of speech": "小狗/n 在/p 门口/n 等/v 第{n}/m 班车/n 。/w\n",
    "treebank": "The_DT bus{n}_NN is_VBZ late_JJ ._.\n",
    "labels in words": "the_det bus{n}_noun stops_verb here_adv\n",
    "labels in brackets": "The(DT) bus{n}(NN) is(VBZ) late(JJ)\n",
    "labels in Japanese": "バス{n}/名詞 が/助詞 来る/動詞 。/記号\n",
    "labels of another tag set": "Der/ART Bus{n}/NN kommt/VVFIN ./PUNKT\n",
    "features in brackets": "De/Art(bep,ev) bus{n}/N(soort,ev) stopt/V(ott,3) ./Punc(punt)\n",
    "features after dots": "Der/ART.Def.Nom Bus{n}/N.Reg.Nom.Sg kommt/VFIN.Full.3 ./SYM.Pun\n",
    "features after colons": "Autobus{n}/subst:sg:nom jedzie/fin:sg:ter tu/adv ./interp\n",
    "Brown's labels": "The/at bus{n}/nn-tl said/vbd nothing/pn\n",
    "bars": "the|det bus{n}|noun is|verb late|adj\n",
    "a token a line": "The\tDT\nbus{n}\tNN\nstops\tVBZ\n.\t.\n\n",
}


@pytest.mark.parametrize("kind", FRAMES)
def test_any_other_frame_is_shown_and_can_be_taken_as_it_stands(saved, kind):
    text = "".join(FRAMES[kind].format(n=n) for n in range(10, 30))
    with pytest.raises(CourseError, match="text.txt repeats a frame.*plain=True") as caught:
        read_corpus(saved(text), 1)
    shown = re.search(r"""as in (['"])(.*)\1: take""", str(caught.value))[2]
    assert shown[:3] in text and "10" in shown
    assert contents(read_corpus(saved(text), 1, plain=True)) == expected(text)


def test_indented_json_under_another_name_is_a_frame(saved):
    records = [{"id": n, "text": "The bus is late, so we walk."} for n in range(10, 30)]
    path = saved(text := json.dumps(records, indent=2))
    with pytest.raises(CourseError, match=r"""repeats a frame.*'\[ { "id": 10,.*plain=True"""):
        read_corpus(path, 1)
    assert contents(read_corpus(path, 1, plain=True)) == expected(text)


@pytest.mark.parametrize("outer", ["{}", '<?xml version="1.0"?>\n<all count="20">\n{}</all>\n'])
@pytest.mark.parametrize(
    "record",
    ['  <sms id="{n}" body="The bus is late, so we walk." />\n', FRAMES["chat"]],
    ids=["attributes", "chat"],
)
def test_a_frame_is_found_inside_outer_tags_too(saved, outer, record):
    path = saved(outer.format("".join(record.format(n=n) for n in range(10, 30))))
    with pytest.raises(CourseError, match="repeats a frame"):
        read_corpus(path, 1)


def test_one_article_that_is_a_timeline_stops_no_dump(saved):
    timeline = "".join(f"8:{n % 60:02}:40: The ferry leaves the pier.\n" for n in range(600))
    articles = [("Timeline", timeline), *ARTICLES.items()]
    path = saved("".join(document(*article) for article in articles), "wiki_00")
    assert contents(read_corpus(path, 1)) == expected("\n".join(sum(articles, ())))


def test_records_may_stand_below_a_title(saved):
    path = saved("Our reviews\n" + '<review id="7">\nA fine old inn.\n</review>\n' * 20)
    assert contents(read_corpus(path, 1)) == expected("Our reviews\n" + "A fine old inn\n" * 20)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_control_codes_round_each_letter_point_to_the_encoding(saved, encoding):
    path = saved((text := "The bus is late again.\r\n" * 5).encode(encoding))
    with pytest.raises(CourseError, match="repeats a frame.*encoding="):
        read_corpus(path, 1)
    assert contents(read_corpus(path, 1, encoding)) == expected(text)


def test_a_frame_is_found_in_a_column_too():
    with pytest.raises(CourseError, match="the column repeats a frame"):
        read_corpus(pd.Series([FRAMES["chat"].format(n=n) for n in range(10, 30)]), 1)


def test_own_tokens_keep_their_labels(saved):
    text = "".join(FRAMES["treebank"].format(n=n) for n in range(20))
    assert "is_VBZ" in read_corpus(saved(text), 1, tokens="spaces").words
