"""A match between two players, and one game move by move: python examples/match.py"""

import laohu

result = laohu.evaluate("trained:sims=32", "heuristic:depth=2", games=20)
for side in ("as_tigers", "as_children"):
    print(f"{side}: {result[side]['wins']} won, {result[side]['losses']} lost")
print(f"verdict: {result['verdict']}")

game = laohu.Game("two-tigers")
players = {"tigers": laohu.Player("trained:level=3"), "children": laohu.Player("trained")}
while move := players[game.to_move].choose(game):
    game.play(move)
print(f"{game}\nafter {len(game.moves)} plies: {game.outcome}")
