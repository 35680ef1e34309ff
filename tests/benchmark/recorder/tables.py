"""A table of results, as aligned text or as Markdown."""

from dataclasses import dataclass, field


@dataclass
class Table:
    title: str
    columns: list[str]
    rows: list[list[str]] = field(default_factory=list)
    labels: int = 1  # how many columns, from the left, hold words

    def text(self) -> str:
        return "\n".join([self.title, *("  " + "   ".join(row) for row in self._aligned()), ""])

    def markdown(self) -> str:
        head, *rows = self._aligned()
        rule = ["-" * (len(cell) - 1) + ("-" if index < self.labels else ":")
                for index, cell in enumerate(head)]
        lines = ["| " + " | ".join(row) + " |" for row in (head, rule, *rows)]
        return "\n".join([self.title + ":", "", *lines, ""])

    def _aligned(self) -> list[list[str]]:
        rows = [self.columns, *self.rows]
        widths = [max(3, *map(len, column)) for column in zip(*rows)]
        return [[cell.ljust(width) if index < self.labels else cell.rjust(width)
                 for index, (cell, width) in enumerate(zip(row, widths))] for row in rows]
