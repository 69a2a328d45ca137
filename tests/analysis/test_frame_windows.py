import multiprocessing
import pickle
import tracemalloc

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from written_runs import drops, positions, write_campaign, write_dataset, write_trajectory

from lissom import FrameWindows, RunError, open_run

START = "segments/start"


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    return write_campaign(tmp_path_factory.mktemp("campaign"))


def origins(windows):
    return [(item["case"], item["start"]) for item in windows]


@pytest.mark.parametrize(
    ("split", "length", "stride", "expected"),
    [
        ("train", 3, 1, [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1)]),
        ("train", 1, 2, [(0, 0), (0, 2), (0, 4), (1, 0), (1, 2), (3, 0)]),
        ("train", 5, 1, [(0, 0)]),
        ("valid", 2, 3, [(4, 0), (4, 3)]),
        ("test", 2, 1, []),
        (None, 2, 4, [(0, 0), (1, 0), (4, 0)]),
    ],
)
def test_windows_cover_the_even_frames_of_a_split(campaign, split, length, stride, expected):
    windows = FrameWindows(campaign, split, fields=[START], length=length, stride=stride)
    assert len(windows) == len(expected)
    assert origins(windows) == expected
    for item, (case, start) in zip(windows, expected, strict=True):
        assert_array_equal(item[START], positions(case, 5)[start : start + length], strict=True)


@pytest.mark.parametrize(("steps", "count"), [((0, 10, 20, 25), 3), ((0, 10, 20), 3), ((0,), 1)])
def test_a_lone_trajectory_drops_its_last_frame_if_off_the_grid(tmp_path, steps, count):
    assert len(FrameWindows(write_trajectory(tmp_path, steps), None, length=1)) == count


def test_a_dataset_without_splits_gives_the_cases_that_did_not_fail(tmp_path):
    write_dataset(tmp_path, [((0,), 1)] * 3, {"all": [0, 2]})
    with h5py.File(tmp_path / "dataset.h5", "a") as file:
        del file["splits/all"]
    assert origins(FrameWindows(tmp_path, None, length=1)) == [(0, 0), (2, 0)]


def test_ragged_fields_come_with_offsets_from_zero(campaign):
    item = FrameWindows(campaign, "valid", length=3)[-2]
    assert_array_equal(item["drops/offsets"], [0, 0, 1, 3])
    assert_array_equal(item["drops/position"], np.concatenate([drops(4, t) for t in (1, 2, 3)]))
    assert set(item) == {"case", "start", "drops/offsets", *open_run(campaign)[4].fields}


def test_series_and_constants_come_as_stored(campaign):
    names = ["series/impulse", "constants/probes/position"]
    item = FrameWindows(campaign, "valid", fields=names, normalize=True)[1]
    assert_array_equal(item["series/impulse"], positions(4, 5)[1:3, 0])
    assert_array_equal(item["constants/probes/position"], np.eye(3))


def test_normalized_training_frames_have_zero_mean_and_unit_deviation(tmp_path):
    write_dataset(tmp_path, [((0, 1, 2), 3)] * 3, {"train": [0, 2], "valid": [1]})
    names = [START, "drops/position", "segments/circulation", "drops/id"]
    items = list(FrameWindows(tmp_path, fields=names, length=3, normalize=True))
    for name in names[:2]:
        rows = np.concatenate([item[name].reshape(-1, 3) for item in items])
        # A few roundings of single precision.
        assert_allclose(rows.mean(axis=0), 0, atol=1e-6)
        assert_allclose(rows.std(axis=0), 1, atol=1e-6)
    assert items[0][START].dtype == np.float32
    assert_array_equal(items[0]["segments/circulation"], np.zeros((3, 4)))
    assert_array_equal(items[0]["drops/id"], np.arange(3), strict=True)


def test_an_extra_split_is_normalized_by_its_parent(campaign):
    windows = FrameWindows(campaign, "wide", fields=[START], length=3, normalize=True)
    assert origins(windows) == [(0, 0), (1, 0)]
    training = np.concatenate([positions(0, 5), positions(1, 5), positions(3, 1)]).astype(float)
    mean, std = training.mean(axis=(0, 1)), training.std(axis=(0, 1))
    assert_allclose(windows[1][START], (positions(1, 3) - mean) / std, rtol=1e-6)
    assert_allclose(windows.normalization[START], [mean, std], rtol=1e-12)
    with pytest.raises(RunError, match="no statistics"):
        FrameWindows(campaign / "extra/wide", "wide", normalize=True)


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"split": "val"}, ValueError, "'valid', 'wide'"),
        ({"fields": ["start"]}, ValueError, "segments/start"),
        ({"fields": START}, TypeError, "list of names"),
        ({"length": 0}, ValueError, "at least 1"),
        ({"stride": 0}, ValueError, "at least 1"),
        ({"length": 6}, ValueError, "longest case has 5"),
    ],
)
def test_bad_arguments_are_refused_at_once(campaign, arguments, error, cause):
    with pytest.raises(error, match=cause):
        FrameWindows(campaign, **arguments)


def test_a_hundred_thousand_cases_are_counted_from_the_index_alone(tmp_path):
    # Only the first case exists, so opening any other fails.
    write_dataset(tmp_path, [((0, 1, 2), 3)], {"train": [0]})
    with h5py.File(tmp_path / "dataset.h5", "a") as file:
        del file["index"], file["splits"]
        file["index/frames"] = file["index/even_frames"] = np.full(100_000, 1001)
        file["splits/train"] = np.arange(100_000)
    tracemalloc.start()
    windows = FrameWindows(tmp_path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(windows) == 100_000_000
    assert peak < 10e6
    assert len(pickle.dumps(windows)) < 2e6


def read_repeatedly(windows):
    for _ in range(20):
        for item in windows:
            frames = positions(item["case"], 5)[item["start"] :][:2]
            assert_array_equal(item[START], frames)


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_read_beside_a_parent_that_has_the_files_open(campaign, method):
    windows = FrameWindows(campaign, fields=[START])
    assert len(list(windows)) == 7
    context = multiprocessing.get_context(method)
    workers = [context.Process(target=read_repeatedly, args=(windows,)) for _ in range(3)]
    for worker in workers:
        worker.start()
    read_repeatedly(windows)
    for worker in workers:
        worker.join()
    assert [worker.exitcode for worker in workers] == [0, 0, 0]


@pytest.mark.full
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_data_loader_gives_each_window_once_an_epoch(campaign, method):
    from torch.utils.data import DataLoader

    windows = FrameWindows(campaign, fields=[START])
    expected = origins(windows)
    loader = DataLoader(
        windows, batch_size=2, shuffle=True, num_workers=2, multiprocessing_context=method
    )
    for _ in range(2):
        seen = []
        for batch in loader:
            cases, starts = batch["case"].tolist(), batch["start"].tolist()
            for case, start, values in zip(cases, starts, batch[START].numpy(), strict=True):
                assert_array_equal(values, positions(case, 5)[start : start + 2], strict=True)
                seen.append((case, start))
        assert sorted(seen) == expected
