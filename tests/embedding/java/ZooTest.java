import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.example.zoo.*;
import org.example.zoo.Rules.*;

/** The jar, held against worked figures. Its argument is a saved run of `second_try`, which waits at "keep 2?". */
class ZooTest {
    static void same(Object expected, Object found) {
        if (!Objects.equals(expected, found)) throw new AssertionError("expected " + expected + ", but found " + found);
    }

    static <T extends Throwable> T thrown(Class<T> kind, Runnable work) {
        try {
            work.run();
        } catch (RuntimeException caught) {
            return kind.cast(caught);
        }
        throw new AssertionError("expected " + kind);
    }

    static void fails(String status, Runnable work) { same(status, thrown(RulesException.class, work).status()); }

    static void everyTypeComesBackAsItWent() {
        List<Troop> file = List.of(Troop.HORSE_GUARD.withStrength(60), Troop.SPEAR_LEVY);
        Kit kit = new Kit(Fraction.of(Long.MAX_VALUE, -3), new Hex(Integer.MIN_VALUE, 2), Set.of(Sky.MINUS, Sky.CLEAR),
            Map.of(Limb.BODY, 9, Limb.HEAD, 1), file).withFrom(Sky.VALUE_1_2);
        Kit back = Rules.same(kit).run().result();
        same(kit, back);
        same(kit.hashCode(), back.hashCode());
        same("-9223372036854775807/3 true 2d6+1 null", back.share() + " " + back.self() + " " + back.file().get(0).weapon() + " " + back.file().get(0).reach());
        same(kit, Kit.fromJson(kit.toJson()));
        same("\"a\" — 🎲", Rules.cry("\"a\" — 🎲").run().result().get(0));

        List<List<Ground>> field = List.of(List.of(Ground.PLAIN, Ground.WOOD), Arrays.asList(null, Ground.LAKE));
        same(field, Rules.board(field).run().result());
        same(3, Rules.march(field, new Hex(1, 0)).run().result());
        same(new Hex(0, 0), Rules.sides(List.of(new Hexside<>(new Hex(1, 0), new Hex(0, 0), 7))).run().result().get(0).a());

        Troop troop = Rules.hardened(Troop.HORSE_GUARD).run().result();
        same(Map.of(Tag.MOUNTED, true, Tag.BRUTAL, 2, Tag.HARDY, List.of(new TagHardy(Sky.VALUE_1_2, "d4"))), troop.tags());
        same(1 + 1 + 2 + 4, Rules.blow(troop).run().result());
    }

    static void namesAndConstants() {
        same("Æther's Edge", Sky.ÆTHER_S_EDGE.toString());
        same(Sky.HEAVY_RAIN, Sky.of("Heavy Rain"));
        same(3, Ground.WOOD.cost());
        same(Limb.BODY, Troop.HORSE_GUARD.class_());
        same(Fraction.of(7, 2), Constants.TOLL);
        same(60, Constants.GUARDS.get(1).strength());
        same(116, Rules.import_(new Input().withLambda(10), 6, 100).run().result());
    }

    static void runsAndStates() {
        StrikeCall call = new StrikeCall().with("army", "3 spear_levy").withFoe(Troop.HORSE_GUARD);
        AtomicInteger asked = new AtomicInteger();
        StrikeOutcome outcome = call.run(new CallOptions().dice(List.of(4, 2)).choose(question -> asked.getAndIncrement()).explain().events());
        same("false 92", outcome.result() + " " + outcome.foe().strength());
        same(true, outcome.log().explanation().contains("Spear Levy 2 strikes under clear"));
        same(4, outcome.log().events().stream().filter(each -> each.kind().equals("die")).findFirst().get().members().get("face"));
        same(outcome, call.run(new CallOptions().dice(outcome.log().dice()).choices(outcome.log().choices())));
        same(outcome, StrikeOutcome.fromJson(outcome.toJson()));
        same(92, new StrikeCall().withArmy(List.of()).run(new CallOptions().state(outcome.toJson())).foe().strength());
        same(-1L, call.run(-1).log().seed());
        same(7, Rules.luck().run(new CallOptions().roll(Question::high)).result());
        LongStream.range(-200, 200).parallel().forEach(seed -> same(call.run(new CallOptions().seed(seed)), call.run(seed)));
    }

    static void oddsAndBestPlay() {
        Distribution odds = Rules.strike(List.of(Troop.SPEAR_LEVY), Troop.HORSE_GUARD).odds(new CallOptions().of("foe.name", "foe.strength"));
        double chance = odds.chance(TroopName.HORSE_GUARD, "foe.name");
        double best = Rules.secondTry().odds(new CallOptions().best("result")).best();
        same("1.000 95.5 4.25", String.format(Locale.ROOT, "%.3f %.1f %.2f", chance, odds.mean("foe.strength"), best));
        same(7000L, Rules.omen().sim(7000, new CallOptions().seed(1)).rows().stream().mapToLong(Distribution.Row::count).sum());
    }

    static void pausing(String saved) {
        Playthrough<SecondTryOutcome> play = SecondTryCall.resume(saved);
        same("keep 2?", play.question().prompt());
        fails("bad_choice", () -> play.answer("perhaps"));
        play.answer(1);
        System.out.println(play.save());
        play.answer(5);
        same(5, play.outcome().result());
    }

    static void faultsAndCancelling() {
        RulesException refusal = thrown(RulesException.class, () -> Rules.strike(List.of(), Troop.SPEAR_LEVY, Sky.HEAVY_RAIN).run());
        same("refused zoo.rules", refusal.status() + " " + refusal.file());
        fails("division_by_zero", () -> Rules.ratio(1, 0).run());
        fails("bad_argument", () -> Rules.blow(null).run());
        fails("bad_argument", () -> Rules.cry("\ud800").run());
        fails("bad_argument", () -> Rules.blow(Troop.SPEAR_LEVY.withTags(Map.of(Tag.MOUNTED, 3))).run());
        fails("bad_request", () -> new RatioCall().run());
        fails("bad_dice", () -> Rules.luck().run(new CallOptions().roll(die -> 9)));
        thrown(NumberFormatException.class, () -> Rules.luck().run(new CallOptions().roll(die -> Integer.parseInt("x"))));
        AtomicInteger asked = new AtomicInteger();
        fails("stopped", () -> Rules.lottery(1000).sim(1_000_000_000_000L, new CallOptions().cancel(() -> asked.incrementAndGet() > 2)));
        thrown(NumberFormatException.class, () -> Rules.lottery(1000).odds(new CallOptions().cancel(() -> Integer.parseInt("x") > 0)));
    }

    public static void main(String[] words) {
        everyTypeComesBackAsItWent();
        namesAndConstants();
        runsAndStates();
        oddsAndBestPlay();
        pausing(words[0]);
        faultsAndCancelling();
    }
}
