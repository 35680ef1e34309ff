"""The front's jumps on 64-bit Arm, under qemu. `tests/platforms/run aarch64` runs these."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
STAND_INS = ROOT / "tests/platforms/front/stand_ins.c"
CALL = [" ".join(map(str, range(1, 19))), "0.5"]


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    path = tmp_path_factory.mktemp("aarch64")
    build = path / "lib/mpitap/libmpi.so.77"
    build.mkdir(parents=True)
    shutil.copy(Path(os.environ["TEST_BUILD_AARCH64"]) / "lib/libmpitap-front.so", path / "lib")

    def compile_to(output, *arguments):
        subprocess.run(["aarch64-linux-gnu-gcc", "-D_GNU_SOURCE", f"-I{ROOT}", "-fPIC", "-rdynamic",
                        f"-Wl,-rpath,{path}", *arguments, "-o", output], cwd=path, check=True)

    compile_to("libmpi.so.77", "-shared", "-DMPI", STAND_INS, "-Wl,-soname,libmpi.so.77")
    compile_to(build / "libmpitap-recorder.so", "-shared", "-DRECORDER", STAND_INS)
    compile_to(build / "libmpitap-binder.so", "-shared", "-xc", "/dev/null")
    compile_to("libwork.so", "-shared", STAND_INS, "libmpi.so.77")
    compile_to("linked", STAND_INS, "libmpi.so.77")
    compile_to("host", ROOT / "tests/mpi/programs/loading/host.c")
    return path


@pytest.mark.parametrize("enable", ["on", "off"])
@pytest.mark.parametrize("command", [["linked"], ["host", "local", "./libwork.so", "call", "0"]],
                         ids=["linked", "opened"])
def test_a_call_keeps_its_arguments_its_result_and_its_caller(place, command, enable):
    printed = subprocess.check_output(
        ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-E", f"MPITAP_ENABLE={enable}",
         "-E", f"LD_PRELOAD={place}/lib/libmpitap-front.so", *command],
        cwd=place, text=True, timeout=60)
    recorded = ["recorded from work"] if enable == "on" else []
    assert printed.splitlines() == [*recorded, *CALL, *recorded, *CALL]
