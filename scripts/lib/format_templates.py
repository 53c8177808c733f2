"""Keeps the pages' Mustache templates readable as code. Usage: format_templates.py [--fix] FILE...

A line is indented by what is open around it, and is at most 120 columns wide. It starts at most one block element,
and opens or closes at most one element or section that it does not hold whole. --fix mends the indentation.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

WIDTH = 120
BLOCKS = re.compile(
    r"<(?:article|body|d[dlt]|details|div|form|h[1-6]|head|header|html|li|main|nav|ol|p|pre|section|summary|svg|"
    r"table|tbody|t[dhr]|thead|ul)\b"
)
EMPTY_ELEMENTS = {"br", "img", "input", "link", "meta"}
MARKS = re.compile(r"<(?P<slash>/?)(?P<element>[a-z]\w*)|\{\{(?P<sign>[#^/])(?P<section>[\w.]+)\}\}")


class TemplateError(Exception):
    pass


def marks_of(line: str) -> Iterator[tuple[str, bool]]:
    """Each element or section that the line opens or closes, and whether it opens it."""
    for mark in MARKS.finditer(line):
        if mark["section"]:
            yield "{{" + mark["section"] + "}}", mark["sign"] != "/"
        elif mark["element"] not in EMPTY_ELEMENTS:
            yield f"<{mark['element']}>", not mark["slash"]


def indented(line: str, around: list[str]) -> str:
    """`around` has what is open, and is brought up to date."""
    depth = lowest = len(around)
    for name, opens in marks_of(line):
        if opens:
            around.append(name)
        elif not around or around.pop() != name:
            raise TemplateError(f"it closes {name}, which is not what was opened last")
        lowest = min(lowest, len(around))
    if (depth - lowest) + (len(around) - lowest) > 1:
        raise TemplateError("give each element or section that goes on over several lines a line of its own")
    if len(BLOCKS.findall(line)) > 1:
        raise TemplateError("give each block element a line of its own")
    text = "  " * lowest + line.strip() if line.strip() else ""
    if len(text) > WIDTH:
        raise TemplateError(f"it is wider than {WIDTH} columns")
    return text


def formatted(template: str) -> str:
    around: list[str] = []
    lines = []
    for number, line in enumerate(template.split("\n"), start=1):
        try:
            lines.append(indented(line, around))
        except TemplateError as error:
            raise TemplateError(f"line {number}: {error}") from None
    if around:
        raise TemplateError(f"{around[-1]} is never closed")
    return "\n".join(lines)


def is_clean(file: Path, may_fix: bool) -> bool:
    template = file.read_text(encoding="utf-8")
    try:
        text = formatted(template)
        if text != template and not may_fix:
            raise TemplateError("its indentation is wrong; run scripts/lint --fix")
    except TemplateError as error:
        print(f"{file}: {error}", file=sys.stderr)
        return False
    if text != template:
        file.write_text(text, encoding="utf-8")
    return True


if __name__ == "__main__":
    files = [Path(argument) for argument in sys.argv[1:] if argument != "--fix"]
    faulty = [file for file in files if not is_clean(file, "--fix" in sys.argv)]
    sys.exit(1 if faulty else 0)
