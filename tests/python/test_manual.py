"""Runs each python block of docs/python.md by itself."""

import re
from pathlib import Path

import pytest

from support import require

PAGE = (Path(__file__).parents[2] / "docs/python.md").read_text()
BLOCKS = {
    f"python.md:{len(PAGE[: found.end(1)].splitlines())}": found[2]
    for found in re.finditer(r"(```python\n)(.*?)```", PAGE, re.DOTALL)
}


def test_the_manual_leads_to_the_pooled_slice():
    assert any("lamina.fft.rfftn(fields[1], out=spectra[1])" in block for block in BLOCKS.values())


@pytest.mark.parametrize("place", BLOCKS)
def test_a_block_runs(place):
    if "import torch" in BLOCKS[place]:
        require("torch")
    if "import pyopencl" in BLOCKS[place] and not hasattr(require("lamina")._core, "opencl"):
        pytest.skip("for lack of OpenCL")
    exec(compile(BLOCKS[place], place, "exec"), {})
