"""What the user asked to measure, and the tools that a program can be run under."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from .builds import Build, Command, Failure

MODES: dict[str, dict[str, str]] = {
    "profiled": {},
    "off": {"MPITAP_RECORD": "off"},
    "unsampled": {"MPITAP_SAMPLE": "off"},
    "sampled": {"MPITAP_SAMPLE": "on"},
    "stacks": {"MPITAP_SAMPLE": "stacks"},
    "traced": {"MPITAP_TRACE": "on"},
    "plugin": {"MPITAP_PLUGINS": "empty_plugin"},
    "piggyback": {"MPITAP_PLUGINS": "piggyback_plugin"},
}


@dataclass(frozen=True)
class Tool:
    name: str
    variables: dict[str, str] = field(default_factory=dict)

    def libraries(self) -> list[Path]:
        lists = (self.variables.get(name, "") for name in ("LD_PRELOAD", "MPITAP_PLUGINS"))
        return [Path(path).resolve() for paths in lists for path in paths.split(":") if path]

    def command(self, build: Build, ranks: int, program: Command) -> Command:
        """Runs `program` with each rank on a core of its own, and the tool in the ranks only."""
        settings = [f"{name}={value}" for name, value in self.variables.items()]
        return [build.launcher, "--bind-to", "core", "-n", str(ranks), "env", *settings, *program]

    def check_recorded(self, directory: Path) -> None:
        """A recorder that gave up would look very cheap."""
        if self.name.startswith("mpitap") and not any(directory.glob("mpitap-*/*.node")):
            raise Failure(f"{self.name} recorded nothing")


BARE = Tool("bare")


@dataclass(frozen=True)
class Plan:
    build: Build
    peers: list[Tool]
    only_tools: list[str]
    only_cases: list[str]
    bindings: list[str]
    batches: int
    launches: int
    rounds: int

    def cases(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if not self.only_cases or name in self.only_cases]

    def modes(self, *names: str) -> list[Tool]:
        """mpitap in each of these modes, but for those that the user left out."""
        return [self._mode(name) for name in names if self._wants(name)]

    def other_tools(self) -> list[Tool]:
        """The peers that exist for this build's MPI."""
        tools = [Tool(peer.name, {name: value.replace("{mpi}", self.build.mpi)
                                  for name, value in peer.variables.items()})
                 for peer in self.peers if self._wants(peer.name)]
        return [tool for tool in tools if all(path.exists() for path in tool.libraries())]

    def _wants(self, name: str) -> bool:
        return not self.only_tools or name in self.only_tools

    def _mode(self, name: str) -> Tool:
        variables = {"LD_PRELOAD": str(self.build.front), **MODES[name]}
        if "MPITAP_PLUGINS" in variables:
            variables["MPITAP_PLUGINS"] = str(self.build.plugin(variables["MPITAP_PLUGINS"]))
        return Tool(f"mpitap, {name}", variables)
