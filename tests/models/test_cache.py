import os
import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from support.barts import run_python
from texdeck.models.cache import ResultCache, cache_file, clear_cache
from texdeck.monitor import Monitor

VALUES = {f"key {n}".encode(): [f"Summary number {n} – “quoted”.", n / 7] for n in range(300)}


def use(values=VALUES, megabytes=10):
    """One run: what it found, and how many warnings it gave. It stores the rest."""
    monitor = Monitor()
    cache = ResultCache(megabytes, monitor)
    found = cache.get(values)
    cache.put({key: value for key, value in values.items() if key not in found})
    assert cache.get(values) == values
    return found, len(monitor.problems)


def test_results_last_until_the_cache_is_cleared():
    assert use() == ({}, 0)
    assert use() == (VALUES, 0)
    clear_cache()
    assert use() == ({}, 0)


def test_the_size_limit_drops_what_was_used_longest_ago():
    def batch(name):
        return {f"{name} {n}".encode(): "x" * 1000 for n in range(100)}

    use(batch("wanted"), 1)
    for turn in range(20):
        with closing(sqlite3.connect(cache_file())) as database, database:
            database.execute("UPDATE results SET used = used - 86400")
        assert use(batch("wanted"), 1) == (batch("wanted"), 0)
        use(batch(turn), 1)
        assert cache_file().stat().st_size <= 1_000_000
    assert use(batch(19), 1)[0] == batch(19)
    assert use(batch(0), 1)[0] == {}


def test_a_limit_of_zero_keeps_nothing():
    assert use(megabytes=0) == use(megabytes=0) == ({}, 0)


@pytest.mark.parametrize("harm", ["garbage", "cut", "foreign"])
def test_a_damaged_file_warns_once_and_is_replaced(harm):
    use()
    if harm == "foreign":
        with closing(sqlite3.connect(cache_file())) as database:
            database.executescript("DROP TABLE results; CREATE TABLE results (other)")
    else:
        cache_file().write_bytes(cache_file().read_bytes()[:9000] if harm == "cut" else b"?" * 9000)
    assert use()[1] == 1
    assert use() == (VALUES, 0)


def test_changed_bytes_never_give_a_wrong_result():
    use()
    whole, chance = cache_file().read_bytes(), random.Random(0)
    schema = whole.index(b"CREATE TABLE")
    for turn in range(300):
        data = bytearray(whole)
        start, end = [(0, len(data)), (0, 120), (schema - 40, 4096)][turn % 3]
        for _ in range(chance.choice([1, 3, 30])):
            data[chance.randrange(start, end)] = chance.randrange(256)
        clear_cache()
        cache_file().write_bytes(data)
        assert use()[1] <= 1  # `use` checks the values.


def test_a_folder_that_cannot_be_made_warns_once(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TEXDECK_CACHE", str(tmp_path / "file" / "cache"))
    assert use() == ({}, 1)


@pytest.mark.parametrize("pragma", ["query_only = ON", "max_page_count = 1"])
def test_a_read_only_or_full_cache_still_gives_what_it_has(monkeypatch, pragma):
    # Permissions do not stop root, so SQLite is made to raise the same errors.
    def connect(*arguments, real=sqlite3.connect, **settings):
        database = real(*arguments, **settings)
        database.execute(f"PRAGMA {pragma}")
        return database

    use()
    monkeypatch.setattr(sqlite3, "connect", connect)
    assert use(VALUES | {b"new": "x" * 50_000}) == (VALUES, 1)


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on file size")
def test_a_write_that_the_system_cuts_short_loses_nothing_else():
    use()
    code = """
        import resource
        from texdeck.models.cache import ResultCache, cache_file
        from texdeck.monitor import Monitor
        resource.setrlimit(resource.RLIMIT_FSIZE, (cache_file().stat().st_size + 5000,) * 2)
        monitor = Monitor()
        cache = ResultCache(10, monitor)
        for number in range(3):
            cache.put({bytes(number): "x" * 50_000})
        print(len(monitor.problems))
    """
    assert run_python(code) == "1"
    assert use() == (VALUES, 0)


def test_a_cache_that_stays_locked_warns_once():
    use()
    with closing(sqlite3.connect(cache_file())) as database:
        database.execute("BEGIN EXCLUSIVE")
        assert use() == ({}, 1)
    assert use() == (VALUES, 0)


def test_several_processes_share_it():
    code = """if True:
        import sys
        from texdeck.models.cache import ResultCache
        from texdeck.monitor import Monitor
        monitor = Monitor()
        for number in range(40):
            ResultCache(10, monitor).put({f"{sys.argv[1]} {number}".encode(): number})
        sys.exit(len(monitor.problems))
    """
    writers = [subprocess.Popen([sys.executable, "-c", code, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    expected = {f"{name} {number}".encode(): number for name in "abc" for number in range(40)}
    assert use(expected) == (expected, 0)
