"""The installers behind ./dev, against stand-ins for apt, sudo and Python."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
UTILITIES = ["cat", "dirname", "env", "flock", "grep", "mkdir", "rm", "sha256sum", "touch", "uname"]
BASH = shutil.which("bash")


class Machine:
    """A PATH of plain utilities and of stand-ins, which write their calls to a log."""

    def __init__(self, folder):
        self.folder = folder
        self.tools = shutil.copytree(ROOT / "tools", folder / "tools")
        (folder / "bin").mkdir()
        for name in [*UTILITIES, "cp"]:
            (folder / "bin" / name).symlink_to(shutil.which(name))

    def add(self, name, body):
        script = self.folder / "bin" / name
        script.write_text(f'#!{BASH}\necho "{name} $*" >>"$HOME/log"\n{body}\n')
        script.chmod(0o755)

    def run(self, script):
        (self.folder / "log").write_text("")
        return subprocess.run(
            [BASH, "-euo", "pipefail", "-c", script],
            cwd=self.folder,
            env={"PATH": str(self.folder / "bin"), "HOME": str(self.folder)},
            capture_output=True,
            text=True,
        )

    def calls(self, name):
        lines = (self.folder / "log").read_text().splitlines()
        return [line for line in lines if line.startswith(f"{name} ")]

    def install(self, packages):
        result = self.run(f"source tools/packages.sh; install_packages {packages}")
        assert result.returncode == 0
        return result.stderr

    def environment(self):
        return self.run(
            "source tools/environments.sh; base_python() { echo py; }; environment test"
        )


@pytest.fixture
def machine(tmp_path):
    machine = Machine(tmp_path)
    machine.add(
        "dpkg-query", "echo installed g++; echo installed libfmt-dev; echo config-files git"
    )
    machine.add("apt-get", "")
    machine.add("id", "echo 1000")
    # `py -m venv FOLDER` makes an interpreter whose pip fails while the file "offline" exists.
    machine.add("py", '[[ $2 != venv ]] || { mkdir -p "$3/bin"; cp bin/pip "$3/bin/python"; }')
    machine.add("pip", "[[ ! -e offline ]]")
    return machine


@pytest.mark.parametrize("user", [0, 1000])
def test_only_missing_packages_are_installed(machine, user):
    machine.add("id", f"echo {user}")
    machine.add("sudo", '"$@"')
    machine.install("g++ git libfmt-dev cmake")
    assert machine.calls("apt-get")[-1].endswith("--no-install-recommends git cmake")
    assert bool(machine.calls("sudo")) == (user != 0)
    machine.install("g++ libfmt-dev")
    assert machine.calls("apt-get") == machine.calls("sudo") == []


def test_without_rights_or_apt_the_packages_are_named(machine):
    assert "Ask for: apt-get install cmake\n" in machine.install("g++ cmake")
    machine.add("sudo", "exit 1")
    assert "Ask for: apt-get install cmake\n" in machine.install("g++ cmake")
    assert machine.calls("apt-get") == []
    (machine.folder / "bin/apt-get").unlink()
    assert "Debian packages: g++ cmake\n" in machine.install("g++ cmake")


def test_an_environment_is_made_once_for_each_set_of_pins(machine):
    first = machine.environment().stdout
    assert first.startswith(f"{machine.folder}/.cache/lissom/")
    assert len(machine.calls("pip")) == 1
    assert machine.environment().stdout == first
    assert machine.calls("pip") == []
    (machine.tools / "requirements/test.txt").write_text("pytest==1.0\n")
    assert machine.environment().stdout != first
    assert len(machine.calls("pip")) == 1


def test_an_unfinished_environment_is_made_again(machine):
    (machine.folder / "offline").touch()
    failed = machine.environment()
    assert (failed.returncode, failed.stdout) == (1, "")
    (machine.folder / "offline").unlink()
    assert machine.environment().returncode == 0
    assert len(machine.calls("pip")) == 1


@pytest.mark.parametrize("arguments", [["tset"], ["test", "--ful"], ["demo", "now"]])
def test_dev_refuses_what_it_does_not_know_from_any_folder(tmp_path, arguments):
    result = subprocess.run(
        [ROOT / "dev", *arguments], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 2
    assert "Usage: ./dev COMMAND" in result.stderr
