"""Test a text for a frame: tags, times or labels that most records, lines or tokens repeat."""

import re
from collections.abc import Iterator
from itertools import chain, filterfalse, pairwise

import regex

from utils.errors import CourseError, option
from utils.text.reading.lines import BLOCK, Changes
from utils.text.reading.markup import GAPS, without_markup

_PART = r"(\d{1,4}(?!,\d)|\p{L}{3,9}(?=\W{1,2}\d))"  # of a date, in any order and language
_DAY = rf"(?P<day>(?=.{{0,7}}\d{{4}}|\d+/)\d+\D{_PART}\D\d+)"  # by itself, 1.2.3 is a section
_CLOCK = r"\d?\d:\d\d[\d:.,]*+(\s?[AaPp][Mm])?"
_DATE = rf"(?P<day>({_PART}[^\d:]{{1,2}}){{1,3}}\d++)"
_TIME = rf"({_DATE}((?<=\d{{4}}):|(?!:\d)\D{{1,7}}){_CLOCK}|{_DAY}\D{{1,5}}\d+(\.| h )\d\d)"
_STAMP = regex.compile(
    rf"(- )?\W{{0,3}}({_CLOCK}|{_DAY}|1\d{{9}}[\d.]*+)\W+\p{{L}}\w*( \w+)?[:>\t]"  # then a sender
    rf"|\W{{0,3}}(\d{{9,}} )?({_TIME}|\d+:\d\d[:.]\d\d|{_CLOCK}(]|$)|[\d.:]+s? -+> [\d.:]+)"
    rf"|(\S+ +){{1,3}}(\[{_CLOCK}]:|[\[(]{_TIME}|{_TIME}(?<!\.)$|[\w=]+,\d:\d\d:.*)"  # after one
    rf"|\W?(?P<sender>\w+( [A-Z\d]\w*){{0,2}})\W+({_CLOCK}(]|\)?:|(?<!\.)$)|{_DAY}[]):])"
    r"|(\W?(DEBUG|INFO|WARNING|ERROR)[]:]|level=|[EIW]\d{4} \d|\[ *\d+\.\d{6}]).*"  # a log's line
    rf"|[{{\[]\d+[]}}][{{\[]\d+[]}}]|\"\d+\" .*|- [^|]+\d[^|]*\|.*{_TIME}$"  # numbered fields
    r"|(__label__|{'\w+': |\w+/\w+: |(.?[\0-\x08]{1,3}){9}).*"  # labels, keys, codes
)
_WEEKDAY = r"\b(?i:[a-z]+day( at)?|mon|tue|wed|thu|fri|sat|sun|(星期|周).)\b\W{0,3}?"
_DIARY_HEADING = regex.compile(  # only the day and time, unless a recurring sender follows
    rf"(?m)\W{{0,6}}({_WEEKDAY}({_TIME}|{_CLOCK})|{_TIME})Z?\W{{0,6}}?({_WEEKDAY})?\n"
    r"(?!(.*\n(?=[\w+ ]+$))??(?P<sender>\+?\w+( \w+)?)([:：]|$)(?s:.*?)^(?P=sender)([:：]|$))"
)
_ASIDE = regex.compile(rf"{_WEEKDAY}|\p{{Cf}}")
# What any stamp holds. A pattern that starts with a set of characters is quick to search for.
_HINT = re.compile(r"[]\d=_{/:\0-\x08]((?<=\d)(\D{1,11}\d|\d{9}|\")|(?<=[A-Z]:)|(?<![\d:]))")
_FIELD = re.compile(r'^\W*("\w+": |<\w+ \w+=)|([!$+_|]{3,}+).{1,99}?\2')  # a key, or a separator
_LABELLED = re.compile(r"([^/|,]+?|,)[/|_#:(]([^\W\d_][^\W_]*|[.,:])(([-$+(),:|]|\.[A-Z]).*)?")
_LABEL_COLUMNS = regex.compile(r"(?m)(?:[ \t]([A-Z.,][A-Z$-]*))+$")  # beside a token on each line
_NOUNS, _VERBS = {"n", "nn", "nns", "nn1", "noun"}, {"v", "vb", "vbd", "vbz", "vv", "verb"}
_BREAK_IN_TEXT = re.compile(r"(?i)[\w.!?。]<br ?/?>(<br|\s*$)|<br ?/?><br ?/?>\w")  # no mention
_ID = r"\s*(?:[!-;=-~]{0,200}\d[!-;=-~]*|[\d\s:/.-]+)\s*"  # or an address, or a date


def unframed(blocks: Iterator[str], name: str, done: Changes) -> Iterator[str]:
    """Take off tags that the first block repeats. Any other frame has no sure end, so stop."""
    blocks = chain([start := next(blocks)], blocks)
    articles = (tags := _record_tags(start)) and start.count("</") > 2  # one may be a timeline
    lines = re.findall(r"(?m)^.*\S.*", re.sub(f"(?s){tags or '```.*?```'}", "", start[:20_000]))
    if not articles and (frame := _repeated_stamp(lines) or _repeated_label("\n".join(lines))):
        advice = f"take the frame out, or train on it too with {option('plain', True)}"
        advice = advice if "\0" not in frame else f"try {option('encoding', 'utf-16-le')}"
        raise CourseError(f"{name} repeats a frame round its text, as in {frame[:64]!r}: {advice}")
    broken = [line for line in lines if "<" in line and _BREAK_IN_TEXT.search(line)]
    if not tags and 2 * len(broken) <= len(lines):
        yield from blocks
    for block in blocks:
        block, count = re.subn(tags, "\n", block) if tags else (block, 0)
        done["left out markup", "tag"] += count
        yield "\n".join(without_markup(line, done) for line in block.split("\n"))


def _record_tags(start: str) -> str:
    """If elements of one name hold the text: a pattern for their tags, and for ids and dates."""
    if not (first := re.match(r"\s*(?:<\?xml.*?>\s*|([^<\n]+\n+))?(<([\w:]+)[^<>]*>)", start)):
        return ""
    name, records = first[3], start[first.start(2) :].split(f"</{first[3]}>")
    outside = sum(len(x.strip()) for x in records if not re.match(rf"\s*<{name}[\s>]", x))
    one_record = not first[1] and re.match(r"\s*\n|<", start[first.end() :])  # below no title
    repeats = len(records) > 2 or one_record and (len(records) > 1 or len(start) > BLOCK / 2)
    names = "|".join({name, *set(re.findall(r"</([\w:]+)>", start)) - GAPS.keys()})
    tags = rf"<(({names})>{_ID}</\2|/?({names})(\s[^<>]*)?|\?xml.*?)>|<!\[CDATA\["
    return tags if repeats and outside < len(start) / 20 else ""


def _repeated_stamp(lines: list[str]) -> str:
    """A line with a stamp, if most text is in stamped records: a subtitle has up to five lines."""
    heads = {n: _ASIDE.sub("", x[:120]) for n, x in enumerate(lines) if _HINT.search(x, 0, 80)}
    found = {n: match for n, head in heads.items() if (match := _STAMP.match(head.rstrip()))}
    found = {n: found[n] for n in found if not _DIARY_HEADING.match("\n".join(lines[n : n + 99]))}
    senders = [match["sender"] for match in found.values()]  # a timetable's do not recur
    stamps = {n: match for n, match in found.items() if senders.count(match["sender"]) > 2}
    sizes = [len(line.encode(errors="replace")) for line in lines]
    records = [sizes[n] for n in {n + k for n in stamps for k in range(5)} if n < len(lines)]
    most = len(records) > 0.6 * len(lines) and sum(records) > 0.6 * sum(sizes)
    # A diary has few entries a day, and long ones. So may a slow chat, but its stamps weigh more.
    diary = sum(a["day"] != b["day"] for a, b in pairwise(stamps.values())) > len(stamps) / 3
    heavy = sum(len(match[0]) for match in stamps.values()) > sum(sizes) / (8 if diary else 25)
    return lines[min(stamps)] if most and heavy else ""


def _repeated_label(text: str) -> str:
    """Some tokens, if most have a label and form sentences: 猫/n, cat_NN or cat/O, not shirt_xl."""
    tokens = _LABEL_COLUMNS.sub(r"/\1", text[:3000]).split()
    found = list(filter(None, map(_LABELLED.fullmatch, filterfalse(str.isalpha, tokens))))
    words, labels = {m[1] for m in found}, {m[2].lower() for m in found}
    sentences = words & set(".,。，") or labels & _NOUNS and labels & _VERBS or "o" in labels
    most = len(found) > max(5, 0.7 * len(tokens)) and len(labels) < len(words)
    tags = re.findall(r"(NN|NOUN|VB|VERB)[A-Z]?\b", text)  # in any layout, such as a tree
    dense = len(set(tags)) > 1 and len(tags) > max(20, len(re.findall(r"[^\W\d_]+", text)) / 20)
    fields = (line for line in text.split("\n") if _FIELD.search(line, 0, 60))
    keyed = _FIELD.search(text, 0, 60) and sum(map(len, fields)) > max(0.8 * len(text), 800)
    return " ".join(tokens[:9]) if dense or keyed or most and sentences else ""
