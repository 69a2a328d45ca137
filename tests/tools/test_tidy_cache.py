import json
import shutil

import pytest

import tidy

pytestmark = pytest.mark.skipif(not shutil.which(tidy.TIDY), reason=f"needs {tidy.TIDY}")

SETTINGS = "{Checks: '-*,modernize-use-nullptr', WarningsAsErrors: '*', HeaderFilterRegex: '.*'}"
GOOD = "inline int* none() { return nullptr; }\n"
BAD = "inline int* none() { return 0; }\n"


class Checkout:
    """Two sources, of which a kernel includes a header and is compiled by nvcc as well."""

    def __init__(self, root, capsys):
        self.root = root
        self.capsys = capsys
        (root / "build").mkdir(parents=True)
        (root / ".clang-tidy").write_text(SETTINGS)
        (root / "shared.hpp").write_text(GOOD)
        (root / "kernel.cu").write_text("#include <shared.hpp>\n")
        (root / "plain.cpp").write_text(f"#ifdef OLD\n{BAD}#endif\n")
        self.configure("")

    def configure(self, flags):
        commands = [("nvcc -x cu", "kernel.cu"), ("g++ -x c++", "kernel.cu"), ("g++", "plain.cpp")]
        entries = [
            {
                "directory": str(self.root / "build"),
                "command": f"{compiler} {flags} '-I{self.root}' -o a.o -c '{self.root / name}'",
                "file": str(self.root / name),
            }
            for compiler, name in commands
        ]
        (self.root / "build/compile_commands.json").write_text(json.dumps(entries))

    def expect(self, passes, text, files=None):
        files = [self.root / name for name in files] if files else list(self.root.glob("[!.]*.*"))
        passed = tidy.check(files, self.root, self.root / "build", self.root.parent / "cache")
        assert text in self.capsys.readouterr().out
        assert passed == passes


@pytest.fixture
def checkout(tmp_path, capsys):
    checkout = Checkout(tmp_path / "first", capsys)
    checkout.expect(True, "2 to check, 0 unchanged")
    return checkout


@pytest.mark.usefixtures("checkout")
def test_a_second_clone_checks_nothing_again(tmp_path, capsys):
    Checkout(tmp_path / "second clone", capsys).expect(True, "0 to check, 2 unchanged")


def test_a_changed_header_fails_its_users_every_time(checkout):
    (checkout.root / "shared.hpp").write_text(BAD)
    checkout.expect(False, "1 to check, 1 unchanged")
    checkout.expect(False, "use nullptr", files=["shared.hpp"])


def test_changed_flags_count(checkout):
    checkout.configure("-DOLD")
    checkout.expect(False, "use nullptr")


def test_changed_settings_count(checkout):
    stricter = SETTINGS.replace("nullptr", "trailing-return-type")
    (checkout.root / ".clang-tidy").write_text(stricter)
    checkout.expect(False, "use a trailing return type")


def test_broken_settings_fail(checkout):
    (checkout.root / ".clang-tidy").write_text("Chekcs: '*'")
    checkout.expect(False, "Chekcs")


def test_a_missing_header_fails(checkout):
    (checkout.root / "shared.hpp").unlink()
    checkout.expect(False, "'shared.hpp' file not found")


@pytest.mark.parametrize("name", ["stray.cpp", "stray.hpp"])
def test_a_file_that_the_build_never_sees_fails(checkout, name):
    (checkout.root / name).write_text(GOOD)
    checkout.expect(False, f"{name}: not checked")
