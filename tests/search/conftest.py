import pytest
from command_line import EXAMPLES

import pysolve


@pytest.fixture(scope="package")
def example():
    """Loads each bundled game once."""
    games = {}
    yield lambda name: games.get(name) or games.setdefault(name, pysolve.load(EXAMPLES / name))
    for game in games.values():
        game.close()


@pytest.fixture(params=["prolog", "python"])
def engine(request):
    return request.param
