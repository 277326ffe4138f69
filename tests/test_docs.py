import re
import runpy
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
TUTORIALS = ["README.md", "docs/tutorial.md", "docs/experiments.md", "docs/plugins.md"]


def outline(text):
    """The lines of a printed table, without its numbers and padding."""
    return {
        " ".join(re.sub(r"[<>]?\d[\d.e-]*|--+", "#", line).split()) for line in text.split("\n")
    }


def run_line(line, cli):
    program, *arguments = shlex.split(line, comments=True)
    if program == "grpcls":
        result = cli(*arguments)
        assert result.exit_code == 0, f"{line}\n{result.output}"
        return result.output
    if program == "make":  # running it would run this test again
        subprocess.run(["make", "--dry-run", *arguments], cwd=ROOT, check=True, capture_output=True)
    else:
        assert [program, *arguments] == ["pip", "install", "."]
    return ""


@pytest.mark.parametrize("page", TUTORIALS)
def test_every_command_and_snippet_runs_and_prints_what_is_shown(page, cli):
    shutil.copytree(ROOT / "examples", "examples")
    blocks = re.findall(r"^```(\w+)\n(.*?)\n```", (ROOT / page).read_text("utf-8"), re.M | re.S)
    assert blocks
    printed, names = "", {"__name__": "__main__"}
    for language, code in blocks:
        if language == "sh":
            printed = "".join(run_line(line, cli) for line in code.splitlines())
        elif language == "python":
            exec(code, names)
        elif language == "yaml":
            Path(code.split()[1]).write_text(code, "utf-8")
        elif language == "csv":
            assert code.split("\n")[0] == Path("examples/lots.csv").read_text().split("\n")[0]
        else:
            assert outline(code) <= outline(printed)


def test_the_derived_pages_are_current():
    for name, content in runpy.run_path(str(ROOT / "docs" / "build.py"))["pages"]().items():
        assert (ROOT / "docs" / name).read_text("utf-8") == content, "run: make docs"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_shell_completes_commands_and_options(cli, monkeypatch):
    monkeypatch.setenv("_GRPCLS_COMPLETE", "bash_complete")
    for typed, completion in [("grpcls cla", "classify"), ("grpcls bound --det", "--details")]:
        monkeypatch.setenv("COMP_WORDS", typed)
        monkeypatch.setenv("COMP_CWORD", str(typed.count(" ")))
        assert cli().output.split() == [f"plain,{completion}"]
