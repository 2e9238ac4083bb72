"""Stable-Baselines3's MaskablePPO learns to hunt careless children: python examples/maskable_ppo.py

It needs laohu[all] and sb3-contrib. The tigers have 20 moves in which to eat three children.
"""

from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3.common.env_util import make_vec_env

import laohu  # noqa: F401 (the import registers the environment)

game = {"rules": "two-tigers-fixed,resign_below=13,max_plies=40", "side": "tigers"}
games = make_vec_env("laohu/TigersEatChildren-v0", n_envs=16, seed=1, env_kwargs=game)
model = MaskablePPO(
    "MultiInputPolicy", games, n_steps=64, batch_size=256, learning_rate=0.003, gamma=0.9, seed=1
)


def report(when: str) -> None:
    rewards, _ = evaluate_policy(
        model, games, 200, deterministic=False, return_episode_rewards=True
    )
    print(f"{when} learning, the tigers win {rewards.count(1)} of 200 games")


report("before")
model.learn(25_000)
report("after")
