"""The manual's C tutorial runs, its links lead somewhere, and its op reference is current."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_c_tutorial_prints_what_it_says(build, tmp_path):
    page = (ROOT / "docs/tutorial-c.md").read_text()
    source, program = tmp_path / "line.c", tmp_path / "line"
    source.write_text("\n".join(re.findall(r"```c\n(.*?)```", page, re.DOTALL)))
    includes = [f"-I{ROOT}/c_api/include", f"-I{build}/generated/include"]
    strict = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    link = [f"-L{build}/lib", "-ltapeline", "-o", program]
    subprocess.run(["cc", *strict, source, *includes, *link], check=True)
    environment = {**os.environ, "LD_LIBRARY_PATH": str(build / "lib")}
    printed = subprocess.check_output([program], env=environment, text=True)
    assert f"It prints `{printed.strip()}`" in page


def test_links_lead_to_files_and_the_readme_names_every_page():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    links = {
        page: [
            (page.parent / target).resolve()
            for target in re.findall(r"\]\((?!http)([\w./-]+)[#)]", page.read_text())
        ]
        for page in pages
    }
    assert [(page.name, link) for page in pages for link in links[page] if not link.exists()] == []
    assert set(ROOT.resolve().glob("docs/*.md")) - set(links[ROOT / "README.md"]) == set()


def test_the_op_reference_is_that_of_the_op_table(build):
    generated = build / "generated/ops.md"
    is_current = (ROOT / "docs/ops.md").read_text() == generated.read_text()
    assert is_current, f"run: cp {generated} docs/ops.md"
