"""Makes the packages from a copy of the sources, which is then deleted with its build trees."""

import shutil
import sys

import pytest
from outside import CHECKOUT, cached_build, run


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """A git repository of the working tree, with any changes that are not committed."""
    folder = tmp_path_factory.mktemp("repository")
    listed = run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=CHECKOUT)
    for name in listed.split("\0"):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    run("git", "init", "--initial-branch=main", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Copy", cwd=folder)
    return folder


@pytest.fixture(scope="session")
def made(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    sources = folder / "sources"
    run("git", "clone", repository, sources, cwd=folder)
    run("tools/package.sh", sys.executable, cwd=sources, **cached_build())
    run("cmake", "--install", "build/release", "--prefix", folder / "first", cwd=sources)
    (folder / "first").rename(folder / "moved")
    (sources / "dist").rename(folder / "dist")
    shutil.rmtree(sources)
    return folder


@pytest.fixture(scope="session")
def dist(made):
    return made / "dist"


@pytest.fixture(scope="session")
def prefix(made):
    """What `cmake --install` gave, after it has been moved."""
    return made / "moved"


@pytest.fixture(scope="session")
def tarball(dist, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tarball")
    (path,) = dist.glob("*.tar.gz")
    run("tar", "-xf", path, cwd=folder)
    (top,) = folder.iterdir()
    return top
