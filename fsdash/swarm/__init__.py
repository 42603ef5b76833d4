"""Optimizers as ask/tell over arrays. They know nothing of patients."""

from fsdash.registry import Entry, look_up
from fsdash.swarm.base import Optimizer

OPTIMIZERS = {
    "ssacs": Entry(
        "fsdash.swarm.ssacs:SalpCuckoo",
        "SSACS",
        "Cuckoo search, joined by a salp chain after the first third of the search.",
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
}


def optimizer_class(name: str) -> type[Optimizer]:
    return look_up(OPTIMIZERS, name, "optimizer").load()
