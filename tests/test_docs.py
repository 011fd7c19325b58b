import re
from pathlib import Path

import pytest

from bot.commands.table import COMMANDS
from bot.rules.rulebook import Rulebook

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", text_of(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in text_of("README.md")] == []


def test_every_command_is_documented():
    for command in (each for each in COMMANDS.values() if each.listed):
        assert f"`/{command.name}" in text_of(
            "docs/servers.md" if command.for_moderators else "docs/commands.md"
        )


def test_the_example_rules_load(tmp_path):
    example = re.search(r"```yaml\n(.*?)```", text_of("docs/rules.md"), re.DOTALL)[1]
    (tmp_path / "rules.yaml").write_text(example, encoding="utf-8")
    assert "small_hours" in Rulebook(tmp_path / "rules.yaml").tables.overlays
