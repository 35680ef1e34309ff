"""The Spack recipe. It builds the checkout that it lies in; see docs/install.md."""

from pathlib import Path

from spack_repo.builtin.build_systems.cmake import CMakePackage

from spack.package import depends_on, license, variant, version


class Mpitap(CMakePackage):
    """A profiler and tracer for unchanged MPI programs in C, C++ and Fortran."""

    git = Path(__file__).resolve().parents[6].as_uri()

    license("BSD-3-Clause")

    version("main", branch="main")

    variant("libdw", default=True, description="Source lines and routine names")
    variant("json", default=True, description="JSON and HTML output")
    variant("otf2", default=True, description="OTF2 export")
    variant("perfetto", default=True, description="Perfetto export")
    variant("pack", default=True, description="Packed runs")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("fortran", type="build")
    depends_on("cmake@3.16:", type="build")
    depends_on("python@3.6:", type="build")
    depends_on("mpi")
    depends_on("elfutils", when="+libdw")
    depends_on("jansson", when="+json")
    depends_on("otf2@3:", when="+otf2")
    depends_on("protobuf-c", when="+perfetto")
    depends_on("zstd", when="+pack")

    def cmake_args(self):
        mpi = self.spec["mpi"]
        arguments = [
            self.define("MPI_C_COMPILER", mpi.mpicc),
            self.define("MPI_CXX_COMPILER", mpi.mpicxx),
            self.define_from_variant("MPITAP_WITH_LIBDW", "libdw"),
            self.define_from_variant("MPITAP_WITH_JANSSON", "json"),
            self.define_from_variant("MPITAP_WITH_OTF2", "otf2"),
            self.define_from_variant("MPITAP_WITH_PROTOBUF_C", "perfetto"),
            self.define_from_variant("MPITAP_WITH_ZSTD", "pack"),
        ]
        # An MPI without Fortran has no mpifc.
        if not mpi.satisfies("~fortran"):
            arguments.append(self.define("MPI_Fortran_COMPILER", mpi.mpifc))
        return arguments
