"""Prints tests/data/mctx.json: what mctx's formulas give. It needs `pip install mctx`."""

import json
from importlib.metadata import version

import jax
import jax.numpy as jnp
import mctx
import numpy as np
from mctx._src import seq_halving


def node(random):
    moves = int(random.integers(2, 9))
    tried = int(random.integers(1, moves + 1))
    priors = random.dirichlet(np.ones(moves)).round(4) + 0.001
    priors[tried:] = np.sort(priors[tried:])[::-1]
    priors /= priors.sum()
    visits = np.where(np.arange(moves) < tried, random.integers(1, 12, moves), 0)
    value, q = round(random.uniform(-1, 1), 3), random.uniform(-1, 1, moves).round(3)
    row = jnp.zeros((1, moves))
    tree = mctx.Tree(
        node_visits=jnp.array([visits.sum() + 1]),
        raw_values=jnp.array([value]),
        node_values=jnp.array([value]),
        parents=jnp.array([-1]),
        action_from_parent=jnp.array([-1]),
        children_index=row.astype(int) - 1,
        children_prior_logits=row + np.log(priors),
        children_visits=row.astype(int) + visits,
        children_rewards=row,
        children_discounts=row + 1,
        children_values=row + q,
        embeddings=None,
        root_invalid_actions=row[0],
        extra_data=None,
    )
    improved = jax.nn.softmax(np.log(priors) + mctx.qtransform_completed_by_mix_value(tree, 0))
    return {
        "value": value,
        "priors": priors.round(7).tolist(),
        "visits": visits.tolist(),
        "q": q.tolist(),
        "improved_policy": [round(float(share), 6) for share in improved],
        "selected": int(mctx.gumbel_muzero_interior_action_selection(None, tree, 0, 1)),
    }


def schedule(considered, simulations):
    visits = seq_halving.get_sequence_of_considered_visits(considered, simulations)
    return {"considered": considered, "earlier_visits": list(visits)}


if __name__ == "__main__":
    random = np.random.default_rng(1)
    # mctx rounds an odd number of moves down when it halves them, and laohu rounds it up.
    budgets = [(2, 5), (4, 8), (4, 16), (8, 16), (8, 50), (16, 200)]
    recorded = {
        "mctx": version("mctx"),
        "nodes": [node(random) for _ in range(40)],
        "schedules": [schedule(*budget) for budget in budgets],
    }
    print(json.dumps(recorded))
