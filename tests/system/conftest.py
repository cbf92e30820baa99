import itertools

import pytest

pytest.register_assert_rewrite("support")

from support import Results  # noqa: E402


@pytest.fixture
def simulate(tmp_path):
    """Runs a command, each time into a new folder."""
    numbers = itertools.count()
    return lambda *args, check=True: Results(tmp_path / f"out{next(numbers)}", *args, check=check)
