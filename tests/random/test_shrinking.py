"""The random programs can fail, and say so usefully."""

from plan import Call
from seeds import failure
from setups import Setup
from steps import make_plan


def test_a_wrong_answer_gives_its_seed_and_a_short_program(monkeypatch):
    moves = Call.moves
    monkeypatch.setattr(Call, "moves", lambda call, sent, *rest: moves(
        call, sent + (call.name == "Allreduce"), *rest))
    setup = Setup("c", 2, False, "single", "none", "quick", switches=False)
    heading, problem, *rest = failure(setup, range(4)).splitlines()
    assert heading in [f"seed {seed} failed with {setup}" for seed in range(4)]
    assert "MPI_Allreduce c bytes_sent: expected" in problem
    program = rest[rest.index("The shrunk program:") + 1:]
    assert any("Allreduce(" in line for line in program)
    assert len(program) <= 20 < sum(map(len, make_plan(setup, 0).calls.values()))
