import pickle

import pytest

from bench.books import long_book
from data.repositories import books
from rules import limits
from rules.refusal import Refusal
from tests.books import CELLAR


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_book_reads_the_same_however_it_was_saved(encoding, line_end):
    text = CELLAR.replace("A cold shrine", "A “café”")
    assert books.load(text.replace("\n", line_end).encode(encoding)) == books.load(text.encode())


def test_a_book_past_the_size_limit_is_refused():
    with pytest.raises(Refusal, match="8 MiB"):
        books.read(b" " * (limits.BOOK_FILE + 1))


def test_a_faulty_book_does_not_load():
    with pytest.raises(Refusal, match="1 fault, the first on line 6"):
        books.load(CELLAR.replace("stairs->E2", "stairs->E2x").encode())


def test_the_check_of_an_upload_can_pass_between_processes():
    report = pickle.loads(pickle.dumps(books.check_upload))(CELLAR.encode())
    assert pickle.loads(pickle.dumps(report)) == report
    assert (report.title, report.passages, report.endings) == ("The Short Cellar", 7, 2)
    assert (report.faults, len(report.odds)) == ((), 6)


def test_a_faulty_upload_has_its_first_faults_and_no_odds():
    report = books.check_upload((CELLAR + ":: E2\n" * 300).encode())
    assert (len(report.faults), report.fault_count, report.odds) == (200, 300, ())


def test_a_book_of_two_thousand_passages_is_within_the_limits():
    assert len(books.load(long_book(2_000)).passages) == 2_000
