"""Fights the same battles with the wheel that `make python` writes."""

import risk

for seed in range(1, 21):
    outcome = risk.battle(50, 55, seed=seed)
    print(outcome.result, outcome.attackers, outcome.defenders)

odds = risk.battle.odds(10, 10)
print(f"Ten against ten win {odds[risk.Side.ATTACKER]:.1%} of battles")
