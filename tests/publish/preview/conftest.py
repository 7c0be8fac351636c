import pytest

from baserate.publish.preview.server import Preview
from projects import write


@pytest.fixture
def project(tmp_path):
    return write(tmp_path / "project", {"templates/index.md": "# Hi", "data/n": "1"})


@pytest.fixture
def preview(project):
    made = Preview(project)
    yield made
    made.stop()
    made._usage.process.settings.restore()


@pytest.fixture
def results(project, preview):
    """`results("a", "b")` rebuilds, and gives those scenarios' results."""

    def results(*names, inputs=None, watch=()):
        scenarios = preview.current(None, inputs, project / "docs", list(map(str, watch)))
        found = preview.settled(lambda: [scenarios.result(name) for name in names])
        preview._accept(preview._usage.written)
        return found

    return results
