"""Text as people really save it: any common encoding, any line ends."""

import codecs
from dataclasses import dataclass
from pathlib import Path

from pysolve.model.errors import InputError, Location, reason_of

MAX_FILE_BYTES = 64 * 2**20

# UTF-32's marks begin with UTF-16's, so they come first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


@dataclass(frozen=True)
class Source:
    """A file's text with plain line ends. `name` is what messages call it."""

    name: str
    text: str
    path: Path | None = None
    # The files that it uses, directly or not, once they have been read. They travel with it to any worker.
    used: "tuple[Source, ...] | None" = None
    is_used: bool = False

    def at(self, line: int | None = None, column: int | None = None) -> Location:
        """A place in this text. Without a column, the caret goes under the line's first word."""
        if line is None:
            return Location(self.name)
        lines = self.text.split("\n", line)
        text = lines[line - 1] if 0 < line <= len(lines) else ""
        return Location(self.name, line, column or len(text) - len(text.lstrip()) + 1, text)

    def at_offset(self, offset: int) -> Location:
        """The place of a character, counted from 0."""
        return self.at(self.text.count("\n", 0, offset) + 1, offset - self.text.rfind("\n", 0, offset))


def source_from_text(text: str, name: str, path: Path | None = None) -> Source:
    """Clean up text that is already decoded."""
    if len(text) > MAX_FILE_BYTES:
        raise _too_large(name, MAX_FILE_BYTES)
    return Source(name, _clean(text, name), path)


def read_source(path: str | Path, max_bytes: int = MAX_FILE_BYTES) -> Source:
    """Read and decode a text file."""
    name = str(path)
    try:
        with open(path, "rb") as file:
            content = file.read(max_bytes + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read this file: {reason_of(error)}", Location(name)) from None
    if len(content) > max_bytes:
        raise _too_large(name, max_bytes)
    return Source(name, decode(content, name), Path(path).absolute())


def decode(content: bytes, name: str) -> str:
    """UTF-8, UTF-16 or UTF-32; failing those, Windows-1252 or Latin-1."""
    wide = _wide_encoding(content)
    for encoding in (wide,) if wide else ("utf-8", "cp1252", "latin-1"):
        try:
            return _clean(content.removeprefix(codecs.BOM_UTF8).decode(encoding), name)
        except UnicodeDecodeError:
            continue
    raise InputError(f"this file starts as {wide} text but is damaged or cut short", Location(name))


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows as a zero beside each ASCII character.
    head = content[:400]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) // 4 and min(even, odd) == 0:
        return "utf-16-be" if even else "utf-16-le"
    return None


def _clean(text: str, name: str) -> str:
    if "\0" in text:
        raise InputError("this is not a text file", Location(name), "save it as plain text")
    # Old DOS editors end a file with Ctrl-Z.
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _too_large(name: str, max_bytes: int) -> InputError:
    return InputError(f"this file is past the size limit of {max_bytes / 2**20:g} MiB", Location(name))
