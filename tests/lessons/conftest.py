import pytest
from learner import at_the_keyboard


@pytest.fixture(scope="module")
def seated():
    with at_the_keyboard() as learner:
        yield learner


@pytest.fixture
def learner(seated):
    seated.restart()
    return seated
