"""The environments, checked by each library's own tests."""

import numpy as np
import pyspiel
import pytest
from gymnasium.utils.env_checker import check_env
from open_spiel.python.algorithms import mcts
from pettingzoo.test import api_test, seed_test

import laohu
import laohu.openspiel

PRESETS = ["two-tigers", "two-tigers-home", "two-tigers-fixed", "three-tigers"]
every_preset = pytest.mark.parametrize("rules", PRESETS)


@every_preset
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo(rules):
    api_test(laohu.envs.aec(rules=rules), num_cycles=500)
    seed_test(lambda: laohu.envs.aec(rules=rules))


@every_preset
@pytest.mark.parametrize("side", ["tigers", "children"])
def test_gymnasium(rules, side):
    check_env(laohu.envs.Env(rules=rules, side=side, opponent="random"), skip_render_check=True)


@every_preset
def test_openspiel(rules):
    game = pyspiel.load_game("laohu", {"rules": rules})
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)


def test_openspiels_own_bot_loses_to_the_shipped_agent():
    game, random = pyspiel.load_game("laohu"), np.random.RandomState(1)
    bot = mcts.MCTSBot(game, 2, 8, mcts.RandomRolloutEvaluator(1, random), random_state=random)
    agent, state = laohu.Player("trained"), game.new_initial_state()
    while not state.is_terminal():
        if state.game.to_move == "tigers":
            state.apply_action(bot.step(state))
        else:
            state.apply_action(state.string_to_action(agent.choose(state.game)))
    assert state.returns() == [-1, 1]


def test_the_vector_environment_truncates_at_the_move_limit_and_begins_anew():
    games = laohu.envs.VectorEnv(8, "two-tigers,max_plies=5", "tigers", "random")
    seen, _ = games.reset(seed=1)
    for placed in (1, 2):
        seen, *_ = games.step(seen["action_mask"].argmax(axis=1))
        assert ((seen["observation"] < 0).sum(axis=1) == placed).all()
    seen, rewards, terminated, truncated, _ = games.step(seen["action_mask"].argmax(axis=1))
    assert truncated.all() and not terminated.any() and not rewards.any()
    seen, *_ = games.step(np.zeros(8, int))
    assert (seen["observation"] >= 0).all()
