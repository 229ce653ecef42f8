import pytest

from tests.web.conftest import browser, http, no_chosen_token, visit

__all__ = ["browser", "http", "no_chosen_token", "visit"]


@pytest.fixture(autouse=True)
def few_previews(monkeypatch):
    """A browser that paints in software would otherwise take the time that the simulated room needs."""
    monkeypatch.setattr("eigenroom.web.setup.page.PICTURES_PER_S", 1)
