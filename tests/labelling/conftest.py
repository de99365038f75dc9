import json
from itertools import count

import pytest
from typer.testing import CliRunner

from bot.cli import app


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def faultbot(home):
    def run(*arguments):
        variables = {"FAULTBOT_HOME": str(home), "FAULTBOT_NEO4J__URI": None}
        result = CliRunner().invoke(app, list(map(str, arguments)), env=variables, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


@pytest.fixture
def export(tmp_path):
    """Writes tasks to a new file, as Label Studio exports them."""
    numbers = count(1)

    def write(*tasks):
        path = tmp_path / f"export{next(numbers)}.json"
        path.write_text(json.dumps([{"id": 100 + number, **task} for number, task in enumerate(tasks, 1)]))
        return path

    return write
