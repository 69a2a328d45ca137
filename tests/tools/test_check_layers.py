import pytest

from check_layers import problems


def problems_of(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return list(problems([root / name for name in files], root))


def including(root, folder, target):
    """The problems when a file in `folder` includes one in `target`, by its usual name."""
    name = target.partition("/")[2]
    files = {f"{target}/b.hpp": "", f"{folder}/a.cpp": f'// First.\n#include "{name}/b.hpp"\n'}
    return problems_of(root, files)


@pytest.mark.parametrize(
    ("higher", "lower"),
    [
        ("src/math", "src/base"),
        ("src/exec", "src/math"),
        ("src/geometry", "src/comm/mpi"),
        ("src/solvers/coupled", "src/solvers/rod"),
        ("src/config", "src/store"),
        ("src/kinds/vortex", "src/scene"),
        ("src/cli", "src/kinds/vortex"),
        ("cuda/solvers/vortex", "cuda/exec"),
        ("src/store", "cuda/solvers/vortex"),
        ("cuda/selftest", "src/solvers/coupled"),
    ],
)
def test_includes_go_down_and_never_up(tmp_path, higher, lower):
    assert including(tmp_path / "down", higher, lower) == []
    [problem] = including(tmp_path / "up", lower, higher)
    assert problem.startswith(f"{lower}/a.cpp:2: ")
    assert "above" in problem


@pytest.mark.parametrize(
    ("folder", "target", "cause"),
    [
        ("src/solvers/rigid", "src/solvers/rod_contact", "beside"),
        ("cuda/solvers/pbf", "src/solvers/vortex", "beside"),
        ("src/kinds/rod", "src/kinds/vortex", "beside"),
        ("src/runner", "src/kinds/vortex", "may not name one"),
        ("src/cli", "tests/support", "in no layer"),
    ],
)
def test_neighbours_kinds_and_tests_are_out_of_reach(tmp_path, folder, target, cause):
    [problem] = including(tmp_path, folder, target)
    assert cause in problem


def test_a_cuda_folder_is_part_of_its_module(tmp_path):
    assert including(tmp_path, "cuda/solvers/vortex", "src/solvers/vortex") == []


@pytest.mark.parametrize("line", ['#include "../cli/b.hpp"', "  #  include <cli/b.hpp>"])
def test_other_spellings_of_an_include_count(tmp_path, line):
    [problem] = problems_of(tmp_path, {"src/cli/b.hpp": "", "src/base/a.cpp": line})
    assert "base may not include cli" in problem


@pytest.mark.parametrize("folder", ["src", "src/util", "src/solvers/new", "src/kinds", "cuda/misc"])
def test_an_unknown_folder_is_an_error(tmp_path, folder):
    [problem] = problems_of(tmp_path, {f"{folder}/a.cpp": ""})
    assert f"{folder} is in no layer" in problem


@pytest.mark.parametrize(
    ("header", "home"),
    [
        ("yaml-cpp/yaml.h", "config/a.cpp"),
        ("hdf5.h", "store/a.cpp"),
        ("mpi.h", "comm/mpi/a.cpp"),
        ("mpi.h", "store/a.cpp"),
        ("xsimd/xsimd.hpp", "math/pack.hpp"),
        ("CLI/CLI.hpp", "cli/main.cpp"),
    ],
)
def test_a_library_stays_in_its_module(tmp_path, header, home):
    text = f"#include <{header}>"
    [problem] = problems_of(tmp_path, {f"src/{home}": text, "src/runner/a.cpp": text})
    assert problem.startswith("src/runner/a.cpp:1: only ")


@pytest.mark.parametrize(
    ("header", "files"),
    [
        ("xsimd/xsimd.hpp", ["math/pack.hpp", "math/other.hpp"]),
        ("CLI/CLI.hpp", ["cli/main.cpp", "cli/run.cpp"]),
        ("CLI/CLI.hpp", ["cli/options.hpp"]),
    ],
)
def test_a_slow_library_stays_in_one_file(tmp_path, header, files):
    [problem] = problems_of(tmp_path, {f"src/{file}": f"#include <{header}>" for file in files})
    assert "only one" in problem
