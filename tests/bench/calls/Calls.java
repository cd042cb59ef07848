// See ../bindings.py.
import tarrochi.Rules;
import tarrochi.Rules.Fighter;
import tarrochi.Rules.Terrain;

class Calls {
    public static void main(String[] words) {
        double best = Double.MAX_VALUE;
        int wounds = 0;
        for (int round = 0; round < 20; round++) {
            long start = System.nanoTime();
            wounds = 0;
            for (long seed = 0; seed < 5000; seed++) {
                wounds += Rules.skirmish(Fighter.MERCAMENTE, Fighter.CHAVERO, Terrain.LIGHT_WOODS).run(seed).a().wounds();
            }
            best = Math.min(best, (System.nanoTime() - start) / 1000.0 / 5000);
        }
        System.out.println(best + " " + wounds);
    }
}
