import pytest

from grpcls.core.errors import InputError


def table(times):
    """Rows whose x is their place in time, saved out of order."""
    return "group;at;x\n" + "".join(f"a;{times[place]};{place}\n" for place in (2, 0, 1))


@pytest.mark.parametrize(
    "times",
    [
        ("9", "10", "100"),
        ("-0,5", "0,25", "2"),
        ("2023-12-31", "2024-01-02", "2024-01-02 00:01"),
        ("2024-01-02T09:00:00.5Z", "2024-01-02T09:00:00.75Z", "2024-01-02T08:30:00-02:00"),
        ("02/01/2024", "13/01/2024", "01/02/2024"),
        ("1/2/2024", "1/13/2024", "2/1/2024"),
        ("01/01/2024", "02/01/2024", "03/01/2024"),
        ("31.12.99", "02.01.00", "01.02.00"),
        ("30 Jan 2024", "1 February 2024", "1 Apr 2024"),
        ("9:05", "10:00:01", "23:00"),
        ("12:30 AM", "11:00 AM", "1:00 PM"),
        ("2023-11", "2023-12", "2024-01"),
    ],
)
def test_rows_are_sorted_by_numbers_dates_and_times(times, read, contents):
    assert contents(read(table(times), order="at")) == {"a": (None, [0, 1, 2])}


def test_day_or_month_first_is_never_guessed(read, contents):
    text = table(("02/01/2024", "01/02/2024", "03/03/2024"))
    with pytest.raises(InputError, match="--date-format '%d/%m/%Y' or '%m/%d/%Y'"):
        read(text, order="at")
    assert contents(read(text, order="at", date_format="%d/%m/%Y"))["a"][1] == [0, 1, 2]
    assert contents(read(text, order="at", date_format="%m/%d/%Y"))["a"][1] == [1, 0, 2]


def test_equal_times_keep_the_order_of_the_file(read, contents):
    assert contents(read(table(("1", "2", "1")), order="at"))["a"][1] == [2, 0, 1]


@pytest.mark.parametrize(
    "times", [("1", "", "3"), ("1", "two", "3"), ("2024-01-01", "2024-02-30", "2024-03-01")]
)
def test_a_row_with_no_place_is_refused(times, read):
    with pytest.raises(InputError, match="line 4"):
        read(table(times), order="at")


@pytest.mark.parametrize("form", ["%", "%Q", "%H"])
def test_a_format_that_does_not_fit_is_refused(form, read):
    with pytest.raises(InputError, match="--date-format"):
        read(table(("2024-01-01",) * 3), order="at", date_format=form)
