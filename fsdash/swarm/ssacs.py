"""SSACS (Su et al. 2022): cuckoo search with a salp step in its later part."""

from fsdash.swarm.base import Moves
from fsdash.swarm.cuckoo import CuckooSearch
from fsdash.swarm.salp import salp_chain


class SalpCuckoo(CuckooSearch):
    # The paper's Algorithm 3 says a third; its prose says a half.
    salps_join_at = 1 / 3

    def iterate(self) -> Moves:
        if self.progress > self.salps_join_at:
            yield from self.move_if_better(salp_chain(self))
        yield from super().iterate()
