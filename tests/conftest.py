"""Fixtures for every test folder."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that starts a browser or installs the package is a slow one."""
    for item in items:
        if {"browser", "installed"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def unavailable():
    """Call with a reason when something a test needs is absent: a skip, but a failure in CI."""
    return pytest.fail if os.environ.get("CI") == "true" else pytest.skip


@pytest.fixture(scope="session")
def shared(unavailable):
    """The folder of outside data files and reference values, beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        unavailable("the reference data folder ../shared is absent")
    return folder


@pytest.fixture(scope="session", params=["wheel", "git"])
def installed(request, tmp_path_factory, unavailable):
    """The scripts folder of a new environment with SampleCheck installed as users install it.

    The libraries are borrowed from this environment, so nothing is downloaded.
    """
    home = tmp_path_factory.mktemp(request.param)
    if request.param == "wheel":  # by way of the source distribution, as a release is built
        build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", home, ROOT]
        subprocess.run(build, check=True)
        (source,) = home.glob("*.whl")
    elif (ROOT / ".git").exists():
        source = f"git+{ROOT.as_uri()}"
    else:
        unavailable("this is not a git checkout")
    venv.create(home / "env")
    paths = sysconfig.get_paths("venv", vars={"base": home / "env", "platbase": home / "env"})
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    scripts = Path(paths["scripts"])
    pip = [scripts / "python", "-m", "pip", "install", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, source], check=True, cwd=home)
    return scripts


@pytest.fixture(autouse=True)
def _own_main_module():
    """Streamlit's AppTest leaves app.py as `__main__`, which spawned workers would then run."""
    main = sys.modules["__main__"]
    yield
    sys.modules["__main__"] = main


@pytest.fixture(scope="session", autouse=True)
def _no_search_for_components():
    """Each AppTest would search every installed package for them, and the dashboard uses none."""
    search = "streamlit.components.v2.component_manager.BidiComponentManager"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(f"{search}.discover_and_register_components", lambda *_, **__: None)
        yield
