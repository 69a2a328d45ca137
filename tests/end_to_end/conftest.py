import pytest

pytest.register_assert_rewrite("pages", "programs", "training_sets")


@pytest.fixture(autouse=True)
def work_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
