"""Dynamic selectors: for each query, which members are competent among its neighbours."""

from workbench.engine.pruning.selectors.knora import knora_eliminate
from workbench.engine.pruning.selectors.meta_des import meta_des
from workbench.engine.pruning.selectors.potential import minimum_difference, random_reference

SELECT = {
    "knora-e": knora_eliminate,
    "rrc": random_reference,
    "min-difference": minimum_difference,
    "meta-des": meta_des,
}
"""Each takes the evidence and whom it may choose, and gives whom it does: (queries, members)."""
