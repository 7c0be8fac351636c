import pytest

from baserate.analysis.uncertainty import bootstrap


@pytest.fixture
def few_replicates(monkeypatch):
    """For tests that read no interval closely."""
    monkeypatch.setattr(bootstrap, "REPLICATES", 100)
