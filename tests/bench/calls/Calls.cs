// See ../bindings.py.
using System;
using System.Diagnostics;
using TarrochiRules;

static class Calls
{
    static void Main()
    {
        double best = double.MaxValue;
        int wounds = 0;
        for (int round = 0; round < 20; round++)
        {
            var watch = Stopwatch.StartNew();
            wounds = 0;
            for (ulong seed = 0; seed < 5000; seed++)
                wounds += Rules.Skirmish(Fighter.Mercamente, Fighter.Chavero, Terrain.LightWoods).Run(seed).A.Wounds;
            best = Math.Min(best, 1000 * watch.Elapsed.TotalMilliseconds / 5000);
        }
        Console.WriteLine(FormattableString.Invariant($"{best} {wounds}"));
    }
}
