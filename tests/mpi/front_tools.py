"""Programs for the tests of the front, and its comparison with a bare run."""

from toolchain import PREFIX, program

FRONT = PREFIX / "lib/libmpitap-front.so"
PLAIN = {"c": "cc"}
WORKED_ON_2 = ["worked on 2"] * 2


def host(**options):
    return program("loading/host.c", libs=["-ldl"], compilers=PLAIN, **options)


def work(*flags, **options):
    return program("loading/work.c", shared=True, flags=["-O2", *flags], **options)


def work_program(*flags, **options):
    return program("loading/work.c", flags=["-DPROGRAM", *flags], **options)


def serial_work(*flags):
    """The stubs are a library of their own, so that calls of them go through the loader."""
    return work("-DSERIAL", *flags, libs=[serial_stubs()], compilers=PLAIN, name="libserial.so")


def serial_stubs():
    return program("loading/serial_stubs.c", shared=True, compilers=PLAIN)


def lines(job):
    return sorted(job.stdout.splitlines())


def same_as_bare(box, command, front=FRONT, env=None, status=0):
    """Runs a command bare and with the front, and returns the latter job. Their status and output
    must agree, but for mpitap's messages."""
    bare = box.run(command, env=env, status=status)
    assert box.runs() == []
    others = (env or {}).get("LD_PRELOAD", "")
    job = box.run(command, status=status,
                  env={**(env or {}), "LD_PRELOAD": f"{front} {others}", "MPITAP_SUMMARY": "off"})
    assert lines(job) == lines(bare)
    assert sorted(line for line in job.stderr.splitlines() if line not in job.messages) == sorted(
        bare.stderr.splitlines())
    return job


def barriers_of_each_run(box):
    return sorted(box.report(run).calls("MPI_Barrier") for run in box.runs())
