"""The environments, checked by each library's own tests."""

import copy
import pickle
import subprocess
import sys

import gymnasium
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


ID = "laohu/TigersEatChildren-v0"


def test_importing_the_package_registers_the_environment():
    program = f"import laohu, gymnasium; gymnasium.make('{ID}').reset()"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_every_environment_renders_to_an_array():
    single, both = (
        gymnasium.make(ID, render_mode="rgb_array"),
        laohu.envs.aec(render_mode="rgb_array"),
    )
    many = gymnasium.make_vec(ID, 2, render_mode="rgb_array")
    check_env(single.unwrapped)
    for environment in (single, both, many):
        environment.reset(seed=1)
    for frame in (single.render(), both.render(), *many.render()):
        assert (frame.shape, frame.dtype) == ((320, 320, 3), np.uint8)
    # Only the first has its tigers placed.
    assert (single.render() != both.render()).any()


def first_legal(seen):
    return seen["action_mask"].argmax(axis=-1)


def test_a_vector_game_is_truncated_after_its_steps_and_begins_anew():
    games = gymnasium.make_vec(ID, 3, max_episode_steps=2)
    seen, flags = games.reset(seed=1)[0], []
    for _ in range(6):
        seen, _, terminated, truncated, _ = games.step(first_legal(seen))
        flags.append((terminated.any(), truncated.all(), len(games.unwrapped.game(0).moves)))
    assert flags == [(False, False, 4), (False, True, 6), (False, False, 2)] * 2


def test_a_reset_mask_leaves_the_other_games_alone():
    games = laohu.envs.VectorEnv(2)
    games.step(first_legal(games.reset(seed=[1, 2])[0]))
    kept = games.game(1)
    seen, _ = games.reset(options={"reset_mask": np.array([True, False])})
    assert len(games.game(0).moves) == 2 and games.game(1) == kept
    assert (seen["observation"][1] == kept.observation()).all()


@pytest.mark.parametrize("twin", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("opponent", ["random", "trained:sims=8"])
def test_a_copy_plays_on_as_the_original_does(twin, opponent):
    for original in (
        gymnasium.make(ID, opponent=opponent),
        laohu.envs.VectorEnv(3, opponent=opponent),
    ):
        seen = original.step(first_legal(original.reset(seed=1)[0]))[0]
        other = twin(original)
        for _ in range(4):
            actions = first_legal(seen)
            seen = original.step(actions)[0]
            assert (other.step(actions)[0]["observation"] == seen["observation"]).all()


def test_a_single_game_refuses_unknown_options_and_a_step_after_its_end():
    environment = laohu.envs.Env()
    with pytest.raises(ValueError, match="no option 'level'"):
        environment.reset(options={"level": 3})
    environment.reset(seed=1, options={})
    assert environment.step(124)[2]
    with pytest.raises(gymnasium.error.ResetNeeded):
        environment.step(2)
