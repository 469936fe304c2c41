import subprocess
import sys

from ..test_runtime import posix_only
from . import endless


@posix_only
def test_ctrl_c_stops_every_long_kernel_and_the_next_call_works():
    output = subprocess.check_output([sys.executable, endless.__file__], text=True, timeout=100)
    assert output.splitlines() == [f"{name} c_exception False 245350.0" for name in endless.ENDLESS]
