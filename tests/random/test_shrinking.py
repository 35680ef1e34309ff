"""The random programs can fail, and say so usefully."""

from plan import Call
from seeds import failure
from setups import Setup


def test_a_wrong_answer_gives_its_seed_and_a_program_of_the_one_call(monkeypatch):
    moves = Call.moves
    monkeypatch.setattr(Call, "moves", lambda call, sent, *rest: moves(
        call, sent + (call.name == "Allreduce"), *rest))
    setup = Setup("c", 2, False, "single", "none", "quick", switches=False)
    heading, problem, *rest = failure(setup, range(4)).splitlines()
    assert heading in [f"seed {seed} failed with {setup}" for seed in range(4)]
    assert problem.startswith("rank 0 MPI_Allreduce c bytes_sent: expected")
    program = rest[rest.index("The shrunk program:") + 1:]
    assert [line.split()[2].split("(")[0] for line in program] == ["Allreduce", "Barrier"] * 2
