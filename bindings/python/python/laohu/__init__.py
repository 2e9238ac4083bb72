"""Tigers Eat Children (老虎吃小孩): the game, its agents and a self-play trainer.

A value is always the children's: +1 they win, and -1 the tigers win. Bad input raises ValueError.
`laohu.envs` has the PettingZoo and Gymnasium environments, and importing `laohu.openspiel`
registers the game with OpenSpiel.
"""

from laohu import envs
from laohu._balance import balance
from laohu._exporting import export
from laohu._game import Game, Tables
from laohu._matches import evaluate, ladder, mistakes
from laohu._network import Network
from laohu._players import Player
from laohu._reviews import review
from laohu._training import SelfPlay, Trainer

__all__ = [
    "Game",
    "Network",
    "Player",
    "SelfPlay",
    "Tables",
    "Trainer",
    "balance",
    "envs",
    "evaluate",
    "export",
    "ladder",
    "mistakes",
    "review",
]
