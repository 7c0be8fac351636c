import pytest

from projects import SETTINGS, write


@pytest.fixture
def tiny(tmp_path):
    scenario = "from pathlib import Path\ndef run(inputs_file):\n"
    scenario += "  return {'n': int(Path(inputs_file or 'data/n').read_text())}\n"
    files = {"mkdocs.yml": SETTINGS, "scenarios/model.py": scenario, "data/n": "1234"}
    return write(
        tmp_path / "tiny", files | {"templates/index.md": "# Hi\n\n{{ model.n | whole }}\n"}
    )
