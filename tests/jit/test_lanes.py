"""Compacting a vector, which is written out for each kind of processor."""

import os
import subprocess
import sys

import numba
import numpy as np
import pytest
from numba.core.codegen import get_host_cpu_features

from lifecat.jit.lanes import WIDTH, compress_store, load


def test_the_chosen_lanes_are_appended_and_padded_with_whole_lanes():
    put = numba.njit(lambda words, lanes, chosen: compress_store(words, 3, load(lanes, 0), chosen))
    lanes = np.random.default_rng(0).integers(1 << 64, size=WIDTH, dtype=np.uint64)
    for chosen in range(1 << WIDTH):
        words = np.zeros(3 * WIDTH, np.uint64)
        size = put(words, lanes, np.uint64(chosen))
        assert list(words[3:size]) == [x for n, x in enumerate(lanes) if chosen >> n & 1]
        assert set(words) <= {0, *lanes}
        assert not words[:3].any()
        assert not words[3 + WIDTH :].any()


@pytest.mark.slow
def test_so_they_are_without_avx512():
    features = get_host_cpu_features().replace("+avx512", "-avx512")
    subprocess.run(
        [sys.executable, __file__], env=os.environ | {"NUMBA_CPU_FEATURES": features}, check=True
    )


if __name__ == "__main__":
    test_the_chosen_lanes_are_appended_and_padded_with_whole_lanes()
