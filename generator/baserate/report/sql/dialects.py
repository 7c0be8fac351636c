"""How each engine quotes, so that a name or a label is never read as SQL."""

from dataclasses import dataclass

from baserate.errors import InputError


@dataclass(frozen=True)
class Dialect:
    name_quote: str
    text_escapes: dict[str, str]
    expands: tuple[str, ...] = ()  # what the engine replaces even inside quotes and comments

    def name(self, name: str) -> str:
        if not name:
            raise InputError("a name is empty. Give the name of each table and column")
        quote = self.name_quote
        return quote + self.checked(name).replace(quote, quote * 2) + quote

    def table(self, dotted: str) -> str:
        return ".".join(map(self.name, dotted.split(".")))

    def text(self, text: str) -> str:
        return "'" + self.checked(text).translate(str.maketrans(self.text_escapes)) + "'"

    def checked(self, text: str) -> str:
        """A line break would end a comment, and the rest would run."""
        if not text.isprintable() or any(mark in text for mark in self.expands):
            raise InputError(
                f"{text!r} holds characters that cannot be quoted in a query. Rename it in a view"
            )
        return text


DIALECTS = {
    "duckdb": Dialect('"', {"'": "''"}),
    "spark": Dialect("`", {"'": "\\'", "\\": "\\\\"}, expands=("${",)),
}
