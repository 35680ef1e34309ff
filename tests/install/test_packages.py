"""The packages that CPack makes of the MPICH build, installed away from the checkout."""

import shutil
from pathlib import Path

from users import BUILDS, CMAKE, check_profiles_fortran


def make_package(box, generator, pattern):
    box.run([Path(CMAKE).with_name("cpack"), "--config", BUILDS["mpich"] / "CPackConfig.cmake",
             "-G", generator, "-B", box.path / "packages"], timeout=300)
    [package] = (box.path / "packages").glob(pattern)
    shutil.rmtree(box.path / "packages/_CPack_Packages")
    return package


def test_the_deb_installs_and_profiles_fortran(box):
    package = make_package(box, "DEB", "mpitap_*.deb")
    depends = box.run(["dpkg-deb", "--field", package, "Depends"]).stdout
    assert "libmpich12" in depends and "libdw1" in depends and "openmpi" not in depends

    root = box.path / "root"
    dpkg = ["dpkg", f"--root={root}", "--log=/dev/null", "--force-depends", "--force-not-root",
            "--force-script-chrootless", "--force-bad-path"]
    (root / "var/lib/dpkg").mkdir(parents=True)
    box.run([*dpkg, "--install", package])
    check_profiles_fortran(box, [root / "usr/bin/mpitap"], "mpich")
    box.run([*dpkg, "--purge", "mpitap"])
    assert not (root / "usr").exists()


def test_the_tarball_unpacks_anywhere_and_profiles_fortran(box):
    box.run(["tar", "xf", make_package(box, "TGZ", "mpitap-*.tar.gz")])
    unpacked = next(box.path.glob("mpitap-*")).rename(box.path / "unpacked")
    check_profiles_fortran(box, [unpacked / "bin/mpitap"], "mpich")
