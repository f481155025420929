"""Where the models run, and how the process is tuned for them. It does not load CTranslate2."""

import ctypes
import os
import platform
import sys
from functools import cache
from pathlib import Path

from texdeck.options import Options

# The driver, and the one library that CTranslate2 loads only once it computes.
_CUDA_LIBRARIES = {
    "linux": ("libcuda.so.1", "libcublas.so.12"),
    "win32": ("nvcuda.dll", "cublas64_12.dll"),
}
_AVX512 = {"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"}
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def choose_device(options: Options) -> str:
    if options.device != "auto":
        return options.device
    return "cuda" if _has_cuda_libraries() else "cpu"


def count_threads(options: Options) -> int:
    """More threads than cores would only wait for each other."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    convention = os.environ.get("OMP_NUM_THREADS", "")
    wanted = options.threads or (int(convention) if convention.isdecimal() else 0)
    return min(wanted or cores, cores)


@cache
def tune_process() -> None:
    """Must run before CTranslate2 is imported. The user's own variables win."""
    processors = Path("/proc/cpuinfo")
    if processors.exists() and set(processors.read_text().split()) >= _AVX512:
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")  # By itself it stops at AVX2.
    os.environ.setdefault("MKL_DISABLE_FAST_MM", "1")  # A second pool above malloc's.
    if glibc := _glibc():
        # Every layer frees buffers that the next one needs again. Keeping them in one heap
        # spares the page faults of getting them back from the system.
        os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", "0")
        glibc.mallopt(_M_MMAP_THRESHOLD, 1 << 30)
        glibc.mallopt(_M_TRIM_THRESHOLD, 1 << 30)
        glibc.mallopt(_M_ARENA_MAX, 1)


def return_memory() -> None:
    """Gives back to the system what `tune_process` makes the allocator keep."""
    if glibc := _glibc():
        glibc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


@cache
def _has_cuda_libraries() -> bool:
    try:
        return bool([ctypes.CDLL(name) for name in _CUDA_LIBRARIES.get(sys.platform, ())])
    except OSError:
        return False
