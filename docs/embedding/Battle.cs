using System;
using RiskRules;

static class Program
{
    static void Main()
    {
        for (ulong seed = 1; seed <= 20; seed++)
        {
            BattleOutcome outcome = Rules.Battle(50, 55).Run(seed);
            Console.WriteLine($"{outcome.Result.Label()} {outcome.Attackers} {outcome.Defenders}");
        }
        double chance = Rules.Battle(10, 10).Odds().Chance(Side.Attacker);
        Console.WriteLine($"Ten against ten win {100 * chance:F1}% of battles");
    }
}
