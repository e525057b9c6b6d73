import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relmap.formats.documents import read_records

SPELLINGS = [
    "%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y-%m-%dT23:30:00-08:00", "%d %B %Y", "%B %d, %Y", "%d-%b-%Y",
    "%a, %d %b %Y 09:05:01 GMT", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m-%d-%y", "%m/%d/%Y 3:04 PM",
    "%d %m %Y",
]  # fmt: skip


def read(*dates):
    return list(
        read_records([{"text": f"Text {n}.", "date": date} for n, date in enumerate(dates)], "request")
    )


@given(st.dates(datetime.date(2000, 1, 1), datetime.date(2040, 1, 1)), st.sampled_from(SPELLINGS))
def test_a_later_date_settles_the_spelling(date, spelling):
    dates = [date, datetime.date(2024, 12, 25)]
    assert [document.date for document in read(*(date.strftime(spelling) for date in dates))] == dates


@pytest.mark.parametrize(
    "value", [1717156800, 1717156800000, "May 31st, 2024", datetime.datetime(2024, 5, 31, 9)]
)
def test_other_forms(value):
    assert read(value)[0].date == datetime.date(2024, 5, 31)


@pytest.mark.parametrize("others", [[], ["2024-12-25", "03/03/2024"], ["25/12/2024", "12/25/2024"]])
def test_an_unsettled_date_gets_a_message(others):
    failure, *documents = read("01/02/2024", *others)
    assert failure.line == 1
    assert "2024-02-01 or 2024-01-02" in failure.reason
    assert all(document.date for document in documents)


@pytest.mark.parametrize("value", ["May 2024", 2024, "Friday", "2024-02-30", 45443, "soon", "9" * 50])
def test_no_part_of_a_date_is_made_up(value):
    assert "YYYY-MM-DD" in read(value)[0].reason


def test_blanks_are_no_date():
    assert [document.date for document in read(None, "", " N/A ")] == [None] * 3
