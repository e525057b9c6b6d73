import pytest

from relmap.errors import InputError
from relmap_cli.terminal import output


def test_a_private_file_stays_private(tmp_path):
    target = tmp_path / "map.csv"
    target.touch(0o600)
    with output(target) as stream:
        stream.write(b"new")
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new", 0o600)


def test_the_longest_name_can_be_written(tmp_path):
    with output(tmp_path / ("a" * 255)) as stream:
        stream.write(b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


def test_a_failure_names_the_users_file(tmp_path):
    target = tmp_path / "map.csv"
    with pytest.raises(InputError, match=r"map\.csv cannot be written"), output(target):
        target.mkdir()
    assert list(tmp_path.iterdir()) == [target]
