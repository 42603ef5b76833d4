"""Optimizers as ask/tell over arrays. They know nothing of patients."""

from collections.abc import Callable

from fsdash.arrays import Floats
from fsdash.registry import Entry, look_up
from fsdash.swarm.base import Optimizer

OPTIMIZERS = {
    "ssacs": Entry(
        "fsdash.swarm.ssacs:SalpCuckoo",
        "SSACS",
        "Cuckoo search, joined by a salp chain after the first third of the search.",
    ),
    "stssa": Entry(
        "fsdash.swarm.stssa:TransformedSalps",
        "STSSA",
        "A salp swarm that also tries its mirror image, and tunes the classifier as it goes.",
    ),
    "squirrel": Entry(
        "fsdash.swarm.squirrel:SquirrelSearch",
        "Squirrel search",
        "Squirrels glide toward the best few panels, and now and then start afresh.",
    ),
    "ssa": Entry(
        "fsdash.swarm.salp:SalpSwarm",
        "Salp swarm (SSA)",
        "Leaders circle the best panel so far, and a chain of followers trails them.",
    ),
    "cs": Entry(
        "fsdash.swarm.cuckoo:CuckooSearch",
        "Cuckoo search (CS)",
        "Mostly short moves with rare long ones; a move is kept only if it helps.",
    ),
    "pso": Entry(
        "fsdash.swarm.pso:ParticleSwarm",
        "Particle swarm (PSO)",
        "Each particle is drawn to its own best panel and to the swarm's.",
    ),
    "gwo": Entry(
        "fsdash.swarm.grey_wolf:GreyWolves",
        "Grey wolves (GWO)",
        "The pack closes in on the three best panels so far.",
    ),
    "woa": Entry(
        "fsdash.swarm.spirals:Whales",
        "Whales (WOA)",
        "Whales circle the best panel, or spiral in on it.",
    ),
    "mfo": Entry(
        "fsdash.swarm.spirals:MothFlame",
        "Moth-flame (MFO)",
        "Moths spiral around the best panels, of which fewer and fewer stay lit.",
    ),
    "gsa": Entry(
        "fsdash.swarm.gravity:GravitationalSearch",
        "Gravitational search (GSA)",
        "Better panels are heavier, and pull the others toward them.",
    ),
    "alo": Entry(
        "fsdash.swarm.antlion:AntLions",
        "Ant lions (ALO)",
        "Ants wander around good panels, in traps that keep shrinking.",
    ),
    "bat": Entry(
        "fsdash.swarm.bat:Bats",
        "Bats (BA)",
        "Bats fly toward the best panel, and copy parts of it.",
    ),
    "sca": Entry(
        "fsdash.swarm.sine_cosine:SineCosine",
        "Sine cosine (SCA)",
        "Each panel swings toward and away from the best, in ever smaller waves.",
    ),
    "de": Entry(
        "fsdash.swarm.differential:DifferentialEvolution",
        "Differential evolution (DE)",
        "Builds each new panel from three others, and keeps it if it helps.",
    ),
    "ga": Entry(
        "fsdash.swarm.genetic:Genetic",
        "Genetic algorithm (GA)",
        "Crosses good panels, and now and then adds or drops a variable.",
    ),
    "cba": Entry(
        "fsdash.swarm.bat:ChaoticBats",
        "Chaotic bats (CBA)",
        "Bats whose step sizes change chaotically.",
    ),
    "scade": Entry(
        "fsdash.swarm.sine_cosine:SineCosineDE",
        "SCADE",
        "A sine cosine step, then a step of differential evolution.",
    ),
    "igwo": Entry(
        "fsdash.swarm.grey_wolf:ImprovedGreyWolves",
        "Improved grey wolves (IGWO)",
        "The better half of the pack hunts, and the rest start afresh.",
    ),
    "random": Entry(
        "fsdash.swarm.random_search:RandomSearch",
        "Random search",
        "Tries panels blindly. It is the control: an optimizer should beat it.",
    ),
}


def optimizer_class(name: str) -> type[Optimizer]:
    return look_up(OPTIMIZERS, name, "optimizer").load()


def minimise(
    name: str,
    function: Callable[[Floats], Floats],
    lower: Floats,
    upper: Floats,
    *,
    budget: int,
    population: int = 30,
    seed: int = 0,
) -> Optimizer:
    """`function` takes one point a row. The answer is in `best` and `best_fitness`."""
    optimizer = optimizer_class(name)(lower, upper, population=population, budget=budget, seed=seed)
    while not optimizer.finished:
        optimizer.tell(function(optimizer.ask()))
    return optimizer
