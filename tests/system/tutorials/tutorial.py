"""Takes a tutorial's blocks out of its Markdown, in order."""

import re
import textwrap

from lab import ROOT

# The only blocks that no test runs, and why.
NOT_RUN = {
    "git clone URL archgrid\narchgrid/scripts/build\ncmake --install archgrid/build --prefix ~/.local\n": (
        "it builds archgrid itself; the tarball has the same files"
    ),
    "archgrid toolkit install 13 --if-missing\n": "it may download; scripts/test has installed that toolkit",
}


def words(text):
    return " ".join(text.split())


class Tutorial:
    """`placeholders` maps words of the page to what a reader would put in their place."""

    def __init__(self, name, placeholders=None):
        self.text = (ROOT / f"docs/tutorial-{name}.md").read_text()
        self.placeholders = placeholders or {}
        fenced = re.findall(r"^ *```(\w*)\n(.*?)^ *```$", self.text, re.MULTILINE | re.DOTALL)
        assert 2 * len(fenced) == len(re.findall("```|~~~", self.text)), "a block is not fenced as the others are"
        blocks = [(language, textwrap.dedent(body)) for language, body in fenced]
        self.blocks = [(language, body) for language, body in blocks if body not in NOT_RUN]

    def fill_in(self, text):
        for placeholder, value in self.placeholders.items():
            text = re.sub(rf"\b{re.escape(placeholder)}\b", str(value), text)
        return text

    def take(self, language, subject):
        """The next block. `subject` is a part of it, which keeps the test and the page in step."""
        assert self.blocks, f"the page ends before '{subject}'"
        found, body = self.blocks.pop(0)
        assert (found, subject in body) == (language, True), f"the test expects '{subject}', and the page has:\n{body}"
        return self.fill_in(body)

    def commands(self, subject):
        return self.take("sh", subject)

    def save_file(self, name, home):
        """The block's first line is `# ~/PATH` or `# Add to ~/PATH`."""
        text = self.take("yaml", name)
        adds, path = re.match(r"# (Add to )?~/(\S+)\n", text).groups()
        file = home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(file.read_text() + text if adds else text)
        return file

    def check_quote(self, subject, output):
        assert self.take("text", subject) in output, output

    def says(self, phrase):
        """Returns the phrase, which the page must have as code or in bold."""
        assert f"`{phrase}`" in words(self.text) or f"**{phrase}**" in words(self.text), f"the page lacks '{phrase}'"
        return self.fill_in(phrase)

    def check_finished(self):
        assert self.blocks == [], "these blocks were neither run nor listed in NOT_RUN"
