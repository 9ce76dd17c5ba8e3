"""Test a text for a frame: tags, times or labels that most records, lines or tokens repeat."""

import re
from collections.abc import Iterator
from itertools import chain

from utils.errors import CourseError, option
from utils.text.reading.lines import BLOCK, Changes
from utils.text.reading.markup import GAPS, without_markup

_PARTS = r"\d{1,4}[-/.年 ]\w{1,3}[-/.月 ]\d{1,4}"
_DAY = rf"(?=.{{0,7}}\d{{4}}|\d+/){_PARTS}"  # with no time beside it, 1.2.3 is a section's number
_CLOCK = r"\d?\d:\d\d[\d:.,]*+(\s?[AaPp][Mm])?"
_TIME = rf"({_PARTS}|([A-Z][a-z]+,? +){{1,2}}\d\d?(, \d{{4}})?)[^\da-z]{{1,6}}{_CLOCK}"
_STAMP = re.compile(
    rf"\W{{0,3}}({_TIME}|\d+:\d\d[:.]\d\d|{_CLOCK}(]|\s*$)|{{\d+}}{{\d+}})"  # opening the line
    rf"|\W{{0,3}}({_CLOCK}|{_DAY}|1\d{{9}}[\d.]*+)\W+\w+( \w+)?[:>\t]"  # before a sender
    rf"|(\S+ +){{1,3}}(\[{_CLOCK}]:|[\[(]{_TIME}|{_TIME}(?<!\.)\s*$|[\w=]+,\d:\d\d:.*)"  # after one
    rf"|(?P<sender>\w+( [A-Z\d]\w*){{0,2}})\W+(\w+day at )?({_CLOCK}(]|\)?:|(?<!\.)$)|{_DAY}[]):])"
    r"|(__label__|{'\w+': |\w+/\w+: |(.?[\0-\x08]{1,3}){9}).*"  # a label, a key, or control codes
)
_WEEKDAY = r"(?i:[a-z]+day|mon|tue|wed|thu|fri|sat|sun|(星期|周).)\W{0,3}?"
_DIARY_HEADING = re.compile(  # a line with only the day and time, unless a recurring sender follows
    rf"(?m)^\W{{0,6}}({_WEEKDAY}({_TIME}|{_CLOCK})|{_TIME})Z?\W{{0,6}}?({_WEEKDAY})?\n"
    r"(?!(?P<sender>\w+( \w+)?)([:：]|$)(?s:.*?)^(?P=sender)([:：]|$))"
)
_LABELLED = re.compile(r"([^/|,]+?|,)[/|_#:(]([^\W\d_][^\W_]*|[.,:])(?:[$+-][\w$+-]*)?\)?")
_NOUNS, _VERBS = {"n", "nn", "nns", "nn1", "noun"}, {"v", "vb", "vbd", "vbz", "vv", "verb"}
_BREAK_IN_TEXT = re.compile(r"(?i)[\w.!?。]<br ?/?>(<br|\s*$)|<br ?/?><br ?/?>\w")  # no mention
_ID = r"\s*(?:[!-;=-~]{0,200}\d[!-;=-~]*|[\d\s:/.-]+)\s*"  # or an address, or a date


def unframed(blocks: Iterator[str], name: str, done: Changes) -> Iterator[str]:
    """Take off tags that the first block repeats. Any other frame has no sure end, so stop."""
    blocks = chain([start := next(blocks)], blocks)
    tags, lines = _record_tags(start), list(filter(str.strip, start[:20_000].split("\n")))
    if not tags and (frame := _repeated_stamp(text := "\n".join(lines)) or _repeated_label(text)):
        advice = f"take the frame out, or train on it too with {option('plain', True)}"
        advice = advice if "\0" not in frame else f"try {option('encoding', 'utf-16-le')}"
        raise CourseError(f"{name} repeats a frame round its text, as in {frame!r:.70}: {advice}")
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


def _repeated_stamp(text: str) -> str:
    """A line with a stamp, if most lines are in a stamped record: a subtitle takes up to five."""
    lines = _DIARY_HEADING.sub("", text).split("\n")
    found = {n: m for n, line in enumerate(lines) if (m := _STAMP.match(line[:80].rstrip()))}
    senders = [match["sender"] for match in found.values()]  # a timetable's do not recur
    stamps = {n: m[0] for n, m in found.items() if senders.count(m["sender"]) > 2}
    most = len({n + k for n in stamps for k in range(5) if n + k < len(lines)}) > 0.6 * len(lines)
    heavy = len(stamps) > 2 and sum(map(len, stamps.values())) > sum(map(len, lines)) / 25
    return lines[min(stamps)] if most and heavy else ""


def _repeated_label(text: str) -> str:
    """Some tokens, if most have a label and form sentences: 猫/n or cat_NN, but not shirt_xl."""
    tokens = re.sub(r"(?m)(?:[ \t]([A-Z.,][A-Z$-]*))+$", r"/\1", text[:3000]).split()
    found = list(filter(None, map(_LABELLED.fullmatch, tokens)))
    words, labels = {m[1] for m in found}, {m[2].lower() for m in found}
    grammar = labels & _NOUNS and labels & _VERBS or "o" in labels  # O is "outside any name"
    most = len(found) > max(5, 0.7 * len(tokens)) and len(labels) < len(words)
    return " ".join(tokens[:9]) if most and (grammar or words & set(".,。，")) else ""
