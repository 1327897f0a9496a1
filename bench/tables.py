"""Figures as Markdown tables, ready for docs/performance.md."""


class Report:
    def __init__(self) -> None:
        self.missed = False

    def table(self, title: str, *columns: str) -> None:
        print(f"\n### {title}\n")
        self.row(*columns)
        print("|---" * len(columns) + "|")

    def row(self, *cells: str) -> None:
        print(f"| {' | '.join(cells)} |", flush=True)

    def verdict(self, must: bool, aim: bool | None = None) -> str:
        self.missed |= not must
        if not must:
            return "MISSED"
        return "met" if aim is None else "aim met" if aim else "met, short of the aim"


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.01 else 0}f} ms"


def times(ratio: float) -> str:
    return f"{ratio:.{2 if ratio < 2 else 1}f} ×"
