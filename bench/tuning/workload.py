"""The kernel, the configs and the data that both tuners get."""

import importlib
import itertools
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().with_name("convolution.cu")
KERNEL = "convolution"
FILTER_SIZE = 15

# The first value of each is the default config.
CHOICES = {
    "block_size_x": [32, 16, 64],
    "block_size_y": [8, 4, 16],
    "tile_size_x": [1, 2, 3],
    "tile_size_y": [1, 2, 3],
    "use_padding": [0, 1],
    "read_only": [0, 1],
}

# Each is both Lua and Python. The first keeps compiling near one second a config, and the second
# leaves out padding where it cannot help.
CONSTRAINTS = ["tile_size_x * tile_size_y <= 6", "use_padding == 0 or block_size_x < 32"]

# Values in the order of CHOICES.
Config = tuple[int, ...]


@dataclass
class Outcome:
    """What a tuner did. Both tables hold only the configs that ran."""

    seconds: float
    milliseconds: dict[Config, float]
    compile_seconds: dict[Config, float]

    @property
    def rate(self) -> float:
        return len(self.milliseconds) / self.seconds


def named(config: Config) -> dict[str, int]:
    return dict(zip(CHOICES, config, strict=True))


def config_of(values: dict[str, int]) -> Config:
    return tuple(int(values[name]) for name in CHOICES)


def all_configs() -> list[Config]:
    grid = itertools.product(*CHOICES.values())
    return [c for c in grid if all(eval(rule, {}, named(c)) for rule in CONSTRAINTS)]


def spread_subset(configs: list[Config], count: int) -> list[Config]:
    """One from each equal stretch of the configs, ordered by tile, which decides compile time."""
    ordered = sorted(configs, key=lambda c: (named(c)["tile_size_x"], named(c)["tile_size_y"]))
    count = min(count, len(ordered))
    edges = [i * len(ordered) // count for i in range(count + 1)] if count else []
    # A fixed stride would meet the same value of the last parameter every time.
    return [
        ordered[start + i % (end - start)]
        for i, (start, end) in enumerate(itertools.pairwise(edges))
    ]


def write_inputs(directory: Path, size: int) -> None:
    numpy = importlib.import_module("numpy")
    random = numpy.random.default_rng(1)
    for name, side in (("input.npy", size + FILTER_SIZE - 1), ("weights.npy", FILTER_SIZE)):
        numpy.save(directory / name, random.random((side, side), dtype="float32"))
