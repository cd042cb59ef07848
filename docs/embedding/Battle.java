import risk.Rules;

class Battle {
    public static void main(String[] words) {
        for (long seed = 1; seed <= 20; seed++) {
            Rules.BattleOutcome outcome = Rules.battle(50, 55).run(seed);
            System.out.println(outcome.result() + " " + outcome.attackers() + " " + outcome.defenders());
        }
        double chance = Rules.battle(10, 10).odds().chance(Rules.Side.ATTACKER);
        System.out.printf("Ten against ten win %.1f%% of battles%n", 100 * chance);
    }
}
