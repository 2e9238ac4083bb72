"""OpenSpiel's Q-learner learns to keep six children alive: python examples/outside_learner.py

The game is cut short, so that a table can hold it. It needs laohu[all].
"""

import numpy as np
import pyspiel
from open_spiel.python import rl_environment
from open_spiel.python.algorithms.tabular_qlearner import QLearner

import laohu.openspiel

np.random.seed(1)
game = pyspiel.load_game("laohu", {"rules": "two-tigers,children=6,placement=b3 d3,max_plies=8"})
environment = rl_environment.Environment(game)
children = QLearner(player_id=1, num_actions=game.num_distinct_actions())
tigers = laohu.Player("heuristic:depth=2", game.rules)


def share_lost(episodes: int, is_evaluation: bool) -> float:
    lost = 0
    for episode in range(episodes):
        step = environment.reset()
        while not step.last():
            if step.current_player() == 1:
                action = children.step(step, is_evaluation).action
            else:
                state = environment.get_state
                action = state.string_to_action(tigers.choose(state.game, seed=episode))
            step = environment.step([action])
        children.step(step, is_evaluation)
        lost += step.rewards[1] < 0
    return lost / episodes


print(f"before learning, the children lose {share_lost(200, True):.0%} of their games")
share_lost(3000, False)
print(f"after learning, the children lose {share_lost(200, True):.0%} of their games")
