"""Environments for PettingZoo (`aec`) and Gymnasium (`Env`, `VectorEnv`).

An observation is a dictionary. Its "observation" is the 25 points of the board and then 1 if the
tigers are to move, and its "action_mask" has a 1 for each legal action. A win is worth +1, a loss
-1 and a draw 0. The move limit is a truncation.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from laohu.envs._gymnasium import Env, VectorEnv
    from laohu.envs._pettingzoo import aec

__all__ = ["Env", "VectorEnv", "aec"]


def __getattr__(name: str) -> Any:
    """Both libraries are optional, so their environments are imported when they are wanted."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        module = import_module("._pettingzoo" if name == "aec" else "._gymnasium", __name__)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"{name} needs {error.name}; install laohu[all]") from error
    return getattr(module, name)


if find_spec("gymnasium"):
    import gymnasium

    gymnasium.register(
        "laohu/TigersEatChildren-v0",
        entry_point="laohu.envs:Env",
        vector_entry_point="laohu.envs:VectorEnv",
    )
