import fcntl
import pickle
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from written_runs import CONFIG, drops, positions, write_campaign, write_dataset, write_trajectory

import lissom


@pytest.fixture
def case(tmp_path):
    return lissom.open_run(write_trajectory(tmp_path))[0]


def test_a_trajectory_opens_by_folder_or_by_file(tmp_path):
    write_trajectory(tmp_path)
    for path in (tmp_path, str(tmp_path / "trajectory.vtkhdf")):
        with lissom.open_run(path) as run:
            assert (len(run), run.config, run.counters["ranks"]) == (1, CONFIG, 2)
            assert (run.splits, run.stats) == ({}, {})


def test_a_case_gives_all_that_it_holds(case):
    assert_array_equal(case.step, [0, 10, 20, 25])
    assert_array_equal(case.time, [0, 5, 10, 12.5])
    assert_array_equal(case.constants["probes/position"], np.eye(3))
    assert_array_equal(case.series["impulse"], positions(0, 4)[:, 0])
    assert_array_equal(case.history["loss"], [3, 2])
    assert_array_equal(case.parameters["free_stream"], [0, 0, 1])
    assert case.parameters["summation.method"] == "tree"
    assert type(case.parameters["rings.0.radius"]) is float
    assert case.metrics == {"drift": 0}
    assert (case.status, case.message, case.build, case.device) == ("ok", "", "0.1.0 abc", "cpu")
    assert (case.units["time"], case.units["series/impulse"]) == ("s", "m^4/s")
    assert case.units["fields/probes/velocity"] == "m/s"


def test_a_fixed_field_indexes_like_its_array(case):
    field, whole = case.fields["segments/start"], positions(0, 4)
    assert (field.shape, len(field), field.ragged) == ((4, 4, 3), 4, False)
    for key in (2, -1, np.s_[1:3], np.s_[::2, 1, 2]):
        assert_array_equal(field[key], whole[key], strict=True)
    assert_array_equal(np.asarray(field), whole, strict=True)


def test_a_ragged_field_gives_frames_of_their_own_sizes(case):
    field = case.fields["drops/position"]
    assert (field.shape, field.ragged) == ((4, None, 3), True)
    for frame, values in enumerate(field):
        assert_array_equal(values, drops(0, frame), strict=True)
    assert_array_equal(field[-2], drops(0, 2))
    assert [len(frame) for frame in field[1:]] == [0, 1, 2]
    with pytest.raises(IndexError, match="4 frames"):
        field[4]
    for misuse in (lambda: np.asarray(field), lambda: field[0, 0]):
        with pytest.raises(TypeError, match="ragged"):
            misuse()


def test_only_arrays_are_fields_and_a_wrong_name_lists_them(case):
    assert len(case.fields) == 6
    for name in ("drops/offsets", "segments", "segments/begin"):
        with pytest.raises(KeyError, match="segments/start"):
            case.fields[name]


def test_a_frame_of_a_field_too_large_for_memory_is_read_alone(tmp_path):
    with h5py.File(write_trajectory(tmp_path) / "trajectory.vtkhdf", "a") as file:
        file.create_dataset("fields/huge/x", (10**9, 1000, 3), "f4", chunks=(1, 1000, 3))[7] = 1
    assert lissom.open_run(tmp_path)[0].fields["huge/x"][7].sum() == 3000


def test_a_dataset_can_be_moved_and_read_from_anywhere(tmp_path, monkeypatch):
    write_campaign(tmp_path / "old").rename(tmp_path / "new")
    monkeypatch.chdir(tmp_path)
    run = lissom.open_run("new")
    monkeypatch.chdir("/")
    assert [case.status for case in run] == ["ok", "ok", "failed", "ok", "ok"]
    assert_array_equal(run[4].fields["segments/start"], positions(4, 5))
    assert_array_equal(run.splits["train"], [0, 1, 3])
    assert_array_equal(run.stats["segments/circulation"], [[2], [0]])
    with pytest.raises(IndexError, match="0 to 4"):
        run[5]


def test_results_are_typed_columns(tmp_path):
    results = lissom.open_run(write_campaign(tmp_path)).results
    assert_array_equal(results["case"], np.arange(5), strict=True)
    assert_array_equal(results["drift"], [0, 0.25, np.nan, 0.75, 1])
    assert list(results["message"]) == ["", "", "diverged, at step 20", "", ""]
    assert set(results["summation.method"]) == {"tree"}


def test_cases_outlive_their_open_files(tmp_path, monkeypatch):
    monkeypatch.setattr("lissom._files.MOST_OPEN_FILES", 3)
    write_dataset(tmp_path, [((0,), 1)] * 12, {"all": range(12)}, cases_per_shard=1)
    fields = [case.fields["segments/start"] for case in lissom.open_run(tmp_path)]
    descriptors = [link.resolve() for link in Path("/proc/self/fd").iterdir()]
    assert sum(path.is_relative_to(tmp_path) for path in descriptors) == 3
    for number, field in enumerate(fields):
        assert_array_equal(field, positions(number, 1))
    assert_array_equal(pickle.loads(pickle.dumps(fields[5])), positions(5, 1))


def test_files_that_another_program_has_locked_are_read(tmp_path):
    write_campaign(tmp_path)
    with (
        (tmp_path / "dataset.h5").open("rb") as index,
        (tmp_path / "shards/000000-000001.h5").open("rb") as shard,
    ):
        fcntl.flock(index, fcntl.LOCK_EX)
        fcntl.flock(shard, fcntl.LOCK_EX)
        assert lissom.open_run(tmp_path)[1].metrics == {"drift": 0.25}


def test_plain_h5py_reads_the_same_files_at_the_same_time(tmp_path):
    run = lissom.open_run(write_campaign(tmp_path))
    time = run[1].time
    with h5py.File(tmp_path / "dataset.h5") as file:
        assert_array_equal(file["cases/000001/time"], time)
        assert_array_equal(lissom.open_run(tmp_path)[1].time, time)


def test_a_script_that_leaves_files_open_ends_cleanly_without_importing_torch(tmp_path):
    script = (
        f"import sys; sys.path[:] = {sys.path!r}; sys.modules['torch'] = None; import lissom;"
        "run = lissom.open_run(sys.argv[1]); run.cycle = run; print(run[4].status)"
    )
    command = [sys.executable, "-W", "error", "-c", script, write_campaign(tmp_path)]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "ok\n", "")


def test_what_is_not_a_finished_run_is_refused_with_its_cause(tmp_path):
    def refuse(path, cause):
        with pytest.raises(lissom.RunError, match=cause):
            lissom.open_run(path)

    refuse(tmp_path / "absent", "absent does not exist")
    refuse(tmp_path, "is not a run")
    (tmp_path / "config.yaml").write_text(CONFIG)
    refuse(tmp_path, "is unfinished")
    refuse(tmp_path / "config.yaml", "not HDF5")
    (tmp_path / "config.yaml").write_text("kind: pipeline\n")
    refuse(tmp_path, "is a pipeline")
    h5py.File(tmp_path / "other.h5", "w").close()
    refuse(tmp_path / "other.h5", "not written by Lissom")
    refuse(write_trajectory(tmp_path / "newer", version=2), "format version 2")
    refuse(write_campaign(tmp_path / "set") / "shards/000000-000001.h5", "one shard")
    cut = write_trajectory(tmp_path / "cut") / "trajectory.vtkhdf"
    cut.write_bytes(cut.read_bytes()[:3000])
    refuse(cut, "damaged")


def test_results_are_a_table(tmp_path):
    results = lissom.open_run(write_campaign(tmp_path)).results
    assert results.where(results["drift"] > 0.5).rows() == [
        {"case": n, "status": "ok", "summation.method": "tree", "drift": n / 4, "message": ""}
        for n in (3, 4)
    ]
    assert str(results.where([1, 2])).splitlines() == [
        "case  status  summation.method  drift  message",
        "   1  ok      tree               0.25",
        "   2  failed  tree                nan  diverged, at step 20",
    ]
    assert str(lissom.Table(n=np.arange(1000))).split()[10:13] == ["9", "...", "990"]


def test_a_lost_or_damaged_file_is_named_and_the_rest_is_read(tmp_path):
    run = lissom.open_run(write_campaign(tmp_path))
    (tmp_path / "shards/000002-000003.h5").unlink()
    (tmp_path / "results.csv").write_text("case,status\n0")
    for read, cause in [
        (lambda: run[3].time, "000002-000003.h5: No such file"),
        (lambda: run.counters, "counters.json: No such file"),
        (lambda: run.results, "results.csv is damaged"),
    ]:
        with pytest.raises(lissom.RunError, match=cause):
            read()
    assert run[4].status == "ok"


def test_a_dataset_that_is_gaining_cases_opens_as_it_was_with_a_warning(tmp_path):
    (write_campaign(tmp_path) / "unfinished").mkdir()
    with pytest.warns(UserWarning, match="its 5 cases, splits and statistics are those from"):
        assert len(lissom.open_run(tmp_path)) == 5
