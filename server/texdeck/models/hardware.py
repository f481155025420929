"""Where the models run, and how the process is tuned for them. It does not load CTranslate2."""

import ctypes
import math
import os
import platform
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from texdeck.options import Options

# The driver, and the one library that CTranslate2 loads only once it computes.
_CUDA_LIBRARIES = {
    "linux": ("libcuda.so.1", "libcublas.so.12"),
    "win32": ("nvcuda.dll", "cublas64_12.dll"),
}
_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8


def choose_device(options: Options) -> str:
    if options.device != "auto":
        return options.device
    return "cuda" if _has_cuda() else "cpu"


def count_threads(options: Options) -> int:
    """More threads than cores would only wait for each other."""
    cores = _count_cores()
    convention = os.environ.get("OMP_NUM_THREADS", "")
    wanted = options.threads or (int(convention) if convention.isdecimal() else 0)
    return min(wanted or cores, cores)


@cache
def tune_process() -> None:
    """Must run before CTranslate2 is imported. The user's own variables win."""
    if glibc := _glibc():
        # Every layer frees buffers that the next one needs again. Keeping them in one heap
        # spares the page faults of getting them back from the system.
        glibc.mallopt(_M_MMAP_MAX, 0)
        glibc.mallopt(_M_TRIM_THRESHOLD, 1 << 30)
        glibc.mallopt(_M_ARENA_MAX, 1)
        # The libraries' own pools would only hold more memory on top of that.
        os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", "0")
        os.environ.setdefault("MKL_DISABLE_FAST_MM", "1")


def return_memory() -> None:
    """Gives back to the system what `tune_process` makes the allocator keep."""
    if glibc := _glibc():
        glibc.malloc_trim(0)


def _count_cores() -> int:
    if sys.platform != "linux":
        return os.cpu_count() or 1
    cores = len(os.sched_getaffinity(0))
    # A container sees all of its host's cores, but may have the time of only a few.
    with suppress(OSError, ValueError):
        quota, period = map(int, _CPU_QUOTA.read_text().split())
        return min(cores, math.ceil(quota / period))
    return cores


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


@cache
def _has_cuda() -> bool:
    try:
        driver, _ = map(ctypes.CDLL, _CUDA_LIBRARIES[sys.platform])
    except (KeyError, OSError):
        return False
    return bool(driver.cuInit(0) == 0)  # It fails where there is a driver but no card.
