// The C# package, held against worked figures. Its argument is a saved run of `second_try`, which waits at "keep 2?".
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using ZooRules;

static class ZooTest
{
    static void Same(object expected, object found)
    {
        if (!Equals(expected, found)) throw new Exception($"expected {expected}, but found {found}");
    }

    static T Throws<T>(Func<object> work) where T : Exception
    {
        try { work(); }
        catch (T thrown) { return thrown; }
        throw new Exception($"expected {typeof(T)}");
    }

    static void Fails(string status, Func<object> work) => Same(status, Throws<RulesException>(work).Status);

    static void EveryTypeComesBackAsItWent()
    {
        var armour = new Dictionary<Limb, int> { [Limb.Body] = 9, [Limb.Head] = 1 };
        var file = new[] { Troop.HorseGuard.WithStrength(60), Troop.SpearLevy };
        Kit kit = new Kit(new Fraction(long.MaxValue, -3), new Hex(int.MinValue, 2), new[] { Sky.Minus, Sky.Clear }, armour, file)
            .WithFrom(Sky.Value1_2);
        Kit back = Rules.Same(kit).Run().Result;
        Same(kit, back);
        Same(kit.GetHashCode(), back.GetHashCode());
        Same("-9223372036854775807/3 True 2d6+1 9", $"{back.Share} {back.Self} {back.File[0].Weapon} {back.Armour[Limb.Body]}");
        Same(null, back.File[0].Reach);
        Same(kit, Kit.FromJson(kit.ToJson()));
        Same("\"a\" — 🎲", Rules.Cry("\"a\" — 🎲").Run().Result[0]);

        var field = new[] { new Ground?[] { Ground.Plain, Ground.Wood }, new Ground?[] { null, Ground.Lake } };
        Same(null, Rules.Board(field).Run().Result[1][0]);
        Same(3, Rules.March(field, new Hex(1, 0)).Run().Result);
        Same(new Hex(0, 0), Rules.Sides(new[] { new Hexside<int>(new Hex(1, 0), new Hex(0, 0), 7) }).Run().Result[0].A);

        Troop troop = Rules.Hardened(Troop.HorseGuard).Run().Result;
        Same(2, troop.Tags[Tag.Brutal]);
        Same("d4", ((TagHardy)((IReadOnlyList<RulesRecord>)troop.Tags[Tag.Hardy])[0]).Shrugs);
        Same(1 + 1 + 2 + 4, Rules.Blow(troop).Run().Result);
    }

    static void NamesAndConstants()
    {
        Same("Æther's Edge", Sky.ÆtherSEdge.Label());
        Same(Sky.HeavyRain, Labels.ParseSky("Heavy Rain"));
        Same(3, Ground.Wood.Cost());
        Same(new Fraction(7, 2), Constants.Toll);
        Same(60, Constants.Guards[1].Strength);
        Same(6, new ImportCall().WithDice(0).Run().Result);
    }

    static void RunsAndStates()
    {
        StrikeCall call = new StrikeCall().With("army", "3 spear_levy").WithFoe(Troop.HorseGuard);
        int asked = 0;
        StrikeOutcome outcome = call.Run(new CallOptions { Dice = new[] { 4, 2 }, Choose = _ => asked++, Explain = true, Events = true });
        Same("False 92", $"{outcome.Result} {outcome.Foe.Strength}");
        Same(true, outcome.Log.Explanation.Contains("Spear Levy 2 strikes under clear"));
        Same(4, outcome.Log.Events.First(each => each.Kind == "die").Members["face"]);
        Same(outcome, call.Run(new CallOptions { Dice = outcome.Log.Dice, Choices = outcome.Log.Choices }));
        Same(outcome, StrikeOutcome.FromJson(outcome.ToJson()));
        Same(92, new StrikeCall().WithArmy(new Troop[0]).Run(new CallOptions { State = outcome.ToJson() }).Foe.Strength);
        Same(ulong.MaxValue, call.Run(ulong.MaxValue).Log.Seed);
        Same(7, Rules.Luck().Run(new CallOptions { Roll = die => die.High }).Result);

        StrikeOutcome[] together = Enumerable.Range(0, 400).AsParallel().AsOrdered().Select(seed => call.Run((ulong)seed)).ToArray();
        for (int seed = 0; seed < together.Length; seed++) Same(call.Run(new CallOptions { Seed = (ulong)seed }), together[seed]);
    }

    static void OddsAndBestPlay()
    {
        Distribution odds = Rules.Strike(new[] { Troop.SpearLevy }, Troop.HorseGuard).Odds(new CallOptions { Of = new[] { "foe.name", "foe.strength" } });
        Same("1.000 95.5", $"{odds.Chance(TroopName.HorseGuard, "foe.name"):F3} {odds.Mean("foe.strength"):F1}");
        Same("4.25", $"{Rules.SecondTry().Odds(new CallOptions { Best = "result" }).Best:F2}");
        Same(7000L, Rules.Omen().Sim(7000, new CallOptions { Seed = 1 }).Rows.Sum(row => row.Count));
    }

    static void Pausing(string saved)
    {
        Playthrough<SecondTryOutcome> play = SecondTryCall.Resume(saved);
        Same("keep 2?", play.Question.Prompt);
        Fails("bad_choice", () => { play.Answer("perhaps"); return null; });
        play.Answer(1);
        Console.WriteLine(play.Save());
        play.Answer(5);
        Same(5, play.Outcome.Result);

        var faces = new Queue<int>(new[] { 2, 5 });
        Func<int, Task<int>> later = async answer => { await Task.Yield(); return answer; };
        Same(5, Rules.SecondTry().RunAsync(_ => later(1), _ => later(faces.Dequeue())).Result.Result);
    }

    static void FaultsAndCancelling()
    {
        var refusal = Throws<RulesException>(() => Rules.Strike(new Troop[0], Troop.SpearLevy, Sky.HeavyRain).Run());
        Same("refused zoo.rules", $"{refusal.Status} {refusal.File}");
        Fails("division_by_zero", () => Rules.Ratio(1, 0).Run());
        Fails("bad_argument", () => Rules.Weather((Sky)99).Run());
        Fails("bad_argument", () => Rules.Blow(null).Run());
        Fails("bad_argument", () => Rules.Cry("\ud800").Run());
        Fails("bad_argument", () => Rules.Blow(Troop.SpearLevy.WithWeapon("sword")).Run());
        Fails("bad_request", () => new RatioCall().Run());
        Fails("bad_dice", () => Rules.Luck().Run(new CallOptions { Roll = _ => 9 }));
        Throws<FormatException>(() => Rules.Luck().Run(new CallOptions { Roll = _ => int.Parse("x") }));

        Func<CallOptions> soon = () => new CallOptions { Cancel = new CancellationTokenSource(20).Token };
        Throws<OperationCanceledException>(() => Rules.Lottery(1000).Sim(1000000000000, soon()));
        Throws<OperationCanceledException>(
            () => Rules.SecondTry().RunAsync(_ => new TaskCompletionSource<int>().Task, null, soon()).GetAwaiter().GetResult());
    }

    static void Main(string[] words)
    {
        EveryTypeComesBackAsItWent();
        NamesAndConstants();
        RunsAndStates();
        OddsAndBestPlay();
        Pausing(words[0]);
        FaultsAndCancelling();
    }
}
