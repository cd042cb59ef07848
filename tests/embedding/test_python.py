"""The wheel, as pip installs it."""

import concurrent.futures
import functools
import importlib
import json
import os
import pickle
import shutil
import signal
import sys
import threading
import unittest
from fractions import Fraction

from support import CLIENTS, RISK, RULEC, TEN_AGAINST_TEN, WORK, ZOO, Scratch, battles, built, run


@functools.cache
def environment():
    folder = WORK / "venv"
    shutil.rmtree(folder, ignore_errors=True)
    run(sys.executable, "-m", "venv", folder)
    wheels = [wheel for rules in (RISK, ZOO) for wheel in built(rules, "python").glob("dist/*.whl")]
    run(folder / "bin/pip", "install", "--no-index", "--disable-pip-version-check", *wheels)
    return folder


def installed(name):
    sys.path.append(str(next(environment().glob("lib/*/site-packages"))))
    return importlib.import_module(name)


class Wheel(Scratch):
    def test_client(self):
        self.assertEqual(run(environment() / "bin/python", CLIENTS / "battle.py"), battles() + TEN_AGAINST_TEN)

    def test_pausing_client(self):
        said = [run(environment() / "bin/python", CLIENTS / "pause.py", face, cwd=self.tmp) for face in "36555"]
        self.assertEqual(said, ["Roll a d6\n"] * 4 + ["Losses(attacker=1, defender=1)\n"])

    def test_types(self):
        mypy = (os.environ["MYPY"], "--strict", "--cache-dir", WORK / "mypy")
        mypy += ("--python-executable", environment() / "bin/python")
        run(*mypy, CLIENTS / "battle.py", CLIENTS / "pause.py", CLIENTS / "pipe.py")
        run(*mypy, "-p", "zoo", cwd=next(environment().glob("lib/*/site-packages")))
        # Under --strict an `ignore` that is not needed is an error, so these prove that mistakes are caught.
        mistakes = ["risk.battle('many', 1)", "risk.battle(1, 1, sede=1)", "risk.battle(1, 1).atackers"]
        (self.tmp / "wrong.py").write_text("import risk\n" + "".join(f"{line}  # type: ignore\n" for line in mistakes))
        run(*mypy, self.tmp / "wrong.py")


class Risk(unittest.TestCase):
    def setUp(self):
        self.risk = installed("risk")

    def test_a_battle_can_be_played_again(self):
        first = self.risk.battle(900, 500)
        self.assertEqual(self.risk.battle(900, 500, seed=first.log.seed), first)
        self.assertEqual(self.risk.battle(900, 500, dice=first.log.dice), first)
        self.assertNotEqual(self.risk.battle(900, 500).log.seed, first.log.seed)

    def test_the_largest_seed(self):
        seed = 2**64 - 1
        expected = json.loads(run(RULEC, "run", RISK, "battle", "attackers=900", "--seed", str(seed), "--json"))
        self.assertEqual(self.risk.battle(900, seed=seed).attackers, expected["attackers"])

    def test_nothing_is_wrapped_or_rounded(self):
        for wrong in (-1, 2**32 + 5, 2**64 + 5, 2.5, float("nan"), True, None, [5], b"5", "5\0", object()):
            with self.subTest(wrong), self.assertRaisesRegex(ValueError, "attackers"):
                self.risk.battle(wrong, 5)
        for seed in (-1, 2**64, 1.5):
            with self.subTest(seed), self.assertRaises(self.risk.ArgumentError):
                self.risk.battle(5, 5, seed=seed)
        with self.assertRaisesRegex(TypeError, "sede"):
            self.risk.battle(5, 5, sede=1)

    def test_odds_and_simulation(self):
        odds = self.risk.throw.odds(3, 2)
        self.assertEqual(odds.fields, ("result.attacker", "result.defender"))
        self.assertAlmostEqual(odds[0, 2], 2890 / 7776)
        self.assertAlmostEqual(odds.mean("result.attacker"), (2611 + 2 * 2275) / 7776)
        sim = self.risk.battle.sim(1, 1, trials=40000, seed=3)
        low, high = sim.intervals[self.risk.Side.ATTACKER]
        self.assertTrue(low - 0.005 < 15 / 36 < high + 0.005)
        self.assertEqual((sum(sim.counts.values()), sim.seed), (40000, 3))

    def test_threads(self):
        with concurrent.futures.ThreadPoolExecutor(8) as pool:
            together = list(pool.map(lambda seed: self.risk.battle(900, 500, seed=seed), range(64)))
        self.assertEqual(together, [self.risk.battle(900, 500, seed=seed) for seed in range(64)])


class Zoo(unittest.TestCase):
    def setUp(self):
        self.zoo = installed("zoo")

    def test_every_type_comes_back_as_it_went(self):
        zoo = self.zoo
        kit = zoo.Kit(
            share=Fraction(-(2**62) - 1, 3),
            place=zoo.Hex(-1, 2),
            skies=frozenset(zoo.Sky),
            armour=zoo.Table({zoo.Limb.HEAD: 1, zoo.Limb.BODY: 9}),
            file=(zoo.Troop.HORSE_GUARD(strength=60), zoo.Troop.SPEAR_LEVY),
            from_=zoo.Sky.VALUE_1_2,
        )
        self.assertEqual(zoo.same(kit).result, kit)
        self.assertEqual(hash(zoo.same(kit).result), hash(kit))
        self.assertEqual(pickle.loads(pickle.dumps(zoo.same(kit))).result, kit)
        self.assertEqual(zoo.halve(2**62 + 2).result, 2**61 + 1)
        self.assertEqual(zoo.halve(0.1).result, Fraction(1, 20))

    def test_boards(self):
        zoo = self.zoo
        field = ((zoo.Ground.PLAIN, zoo.Ground.WOOD), (None, zoo.Ground.LAKE))
        self.assertEqual(zoo.board(field).result, field)
        self.assertEqual(zoo.march(field, "0201").result, 3)
        self.assertIsNone(zoo.march(field, "0202").result)
        rivers = {(zoo.Hex(0, 0), zoo.Hex(1, 0)): 7}
        self.assertEqual(dict(zoo.sides(rivers).result), rivers)

    def test_labels(self):
        sky = self.zoo.Sky
        self.assertIs(sky("heavy_rain"), sky.HEAVY_RAIN)
        self.assertEqual((sky.MINUS, sky.VALUE_1_2), ("-", "1/2"))
        self.assertEqual(sorted(sky), list(sky))
        self.assertEqual([self.zoo.weather(value).result for value in sky], list(sky))
        self.assertEqual([ground.cost for ground in self.zoo.Ground], [1, 3, None])
        self.assertEqual(self.zoo.Troop.ROSTER["Horse Guard"].tags, {"mounted": None, "brutal": 2})

    def test_tags_with_values(self):
        troop = self.zoo.hardened("Spear Levy(tags: [Hardy (Clear) D6])").result
        self.assertEqual([(each.in_sky, each.shrugs) for each in troop.tags["hardy"]], [("clear", "d6"), ("1/2", "d4")])
        self.assertEqual(self.zoo.blow(troop).result, 1 + 6 + 4)

    def test_texts(self):
        self.assertEqual(self.zoo.cry(' "a" — b', "nothing").result, (' "a" — b', "nothing"))
        self.assertEqual(self.zoo.cry("").result, ("", "<b>"))

    def test_names_that_python_has_taken(self):
        self.assertEqual(self.zoo.import_(self.zoo.Input(lambda_=10), seed_=6, dice_=100).result, 116)
        self.assertEqual(self.zoo.import_(dice_=0).result, 6)
        self.assertEqual(self.zoo.Input().ratio, 0)  # A field may have the name of an entry.
        self.assertEqual(self.zoo.blow(self="Horse Guard").result, 4)
        self.assertEqual(self.zoo.tally(1, dice=[4]).log_, 5)

    def test_choices_and_explanation(self):
        asked = []
        outcome = self.zoo.strike(
            "3 spear_levy", "horse_guard", dice=[4, 2], explain=True, choose=lambda q: asked.append(q) or len(asked) < 2
        )
        self.assertEqual((outcome.result, outcome.foe.strength), (False, 92))
        self.assertEqual(asked, [self.zoo.Question("fight on?", [True, False], True)] * 2)
        self.assertIn("Spear Levy 2 strikes under clear", outcome.log.explanation)

    def test_constants(self):
        self.assertEqual([troop.strength for troop in self.zoo.GUARDS], [100, 60])
        self.assertEqual(self.zoo.TOLL, Fraction(7, 2))

    def test_loose_forms(self):
        zoo = self.zoo
        self.assertEqual(zoo.blow({"name": "horse_guard", "tags": ["brutal 5"]}).result, 6)
        self.assertEqual(zoo.blow(zoo.Troop.SPEAR_LEVY(tags={"Brutal": 3, "mounted": None}, reach="-")).result, 5)
        kit = {"share": "1/3", "place": (0, 1), "skies": {"CLEAR"}, "armour": {"Body": 2, "head": 1}, "file": []}
        self.assertEqual(zoo.same(kit).result.armour, {"head": 1, "body": 2})
        self.assertEqual(zoo.ratio(-(2**31), 2**31 - 1).result, Fraction(-(2**31), 2**31 - 1))
        for wrong in ({"armour": {"head": 1}}, {"armour": [1, 10]}, {"file": "4 horse_guard"}, {"shaer": 1}):
            with self.subTest(wrong), self.assertRaises(zoo.ArgumentError):
                zoo.same(kit | wrong)

    def test_events(self):
        events = self.zoo.luck(dice=[-1, 4], events=True).log.events
        self.assertEqual([(event.sides, event.face) for event in events if event.kind == "die"], [(3, -1), (6, 4)])

    def test_own_dice(self):
        outcome = self.zoo.luck(roll=lambda die: die.faces[-1])
        self.assertEqual((outcome.result, outcome.log.dice, outcome.log.seed), (7, [1, 6], None))
        self.assertEqual(self.zoo.omen(roll=lambda die: die.options[1]).result, "Heavy Rain")
        with self.assertRaisesRegex(self.zoo.RulesError, "no face 7"):
            self.zoo.tally(0, roll=lambda _: 7)
        with self.assertRaises(ZeroDivisionError):
            self.zoo.luck(roll=lambda _: 1 // 0)

    def test_a_callback_may_call_the_rules(self):
        outcome = self.zoo.second_try(dice=[2, 5], choose=lambda _: self.zoo.second_try(dice=[1]).result > 1)
        self.assertEqual(outcome.result, 5)

    def test_pausing(self):
        play = self.zoo.second_try.start(ask_dice=True)
        self.assertEqual((play.question.prompt, play.question.faces, play.outcome), ("d6", range(1, 7), None))
        play.answer(2)
        with self.assertRaisesRegex(self.zoo.RulesError, "no answer to"):
            play.answer("perhaps")
        play = self.zoo.second_try.resume(play.save())
        self.assertEqual((play.question.prompt, play.log.dice), ("keep 2?", [2]))
        play.answer(False)
        play.answer(5)
        self.assertEqual((play.question, play.outcome.result, play.outcome.log.choices), (None, 5, [False]))
        with self.assertRaisesRegex(self.zoo.ArgumentError, "has ended"):
            play.answer(1)
        with self.assertRaisesRegex(self.zoo.ArgumentError, "not a saved run of `luck`"):
            self.zoo.luck.resume(play.save())
        with self.assertRaisesRegex(self.zoo.ArgumentError, "other rules"):
            self.zoo.second_try.resume(play.save().replace(self.zoo.HASH, "0" * 16))

    def test_a_pause_changes_nothing(self):
        for seed in range(10):
            play = self.zoo.strike.start("4 spear_levy", "horse_guard", seed=seed)
            while play.question:
                play.answer(play.question.default)
            self.assertEqual(play.outcome, self.zoo.strike("4 spear_levy", "horse_guard", seed=seed))

    def test_best_play(self):
        # Keeping 4, 5 or 6 gives a mean of 1/2 * 5 + 1/2 * 3.5.
        self.assertAlmostEqual(self.zoo.second_try.odds(best="result").mean(), 4.25)
        self.assertEqual(self.zoo.second_try(best="result", dice=[3, 1]).log.choices, [False])

    def test_a_person_against_best_play(self):
        asked = []
        outcome = self.zoo.bids(best="result", as_="head", choose=lambda question: asked.append(question.by) or 2)
        self.assertEqual((outcome.result, asked), (18, ["body"]))
        play = self.zoo.bids.resume(self.zoo.bids.start(best="result", as_="head").save())
        play.answer(2)
        self.assertEqual(play.outcome, outcome)

    def test_states(self):
        zoo, command = self.zoo, (RULEC, "run", ZOO, "strike", "army=2 horse_guard", "--seed", "3", "--json")
        state = run(*command, "foe=spear_levy")
        outcome = zoo.strike("2 horse_guard", "spear_levy", seed=3)
        self.assertEqual(
            (zoo.StrikeOutcome.from_json(state), json.loads(outcome.to_json())), (outcome, json.loads(state))
        )
        again = zoo.strike("2 horse_guard", zoo.DEFAULT, state=state, seed=4)
        self.assertEqual(again, zoo.strike("2 horse_guard", outcome.foe, seed=4))
        self.assertEqual(zoo.Troop.from_json('{"name": "Horse Guard", "strength": 60}'), zoo.GUARDS[1])

    def test_odds_are_typed(self):
        odds = self.zoo.strike.odds("spear_levy", "horse_guard", of=["foe.strength", "foe.tags", "foe.reach"])
        self.assertAlmostEqual(odds[98, self.zoo.Troop.HORSE_GUARD.tags, None], 1 / 6)

    def test_cancelling(self):
        for work in (
            lambda cancel: self.zoo.lottery.odds(1000, cancel=cancel),
            lambda cancel: self.zoo.lottery.sim(1000, trials=10**12, cancel=cancel),
            lambda cancel: self.zoo.dither(step_limit=2**60, cancel=cancel),
        ):
            with self.assertRaises(self.zoo.RulesError) as caught:
                work(iter([False, False, True]).__next__)
            self.assertEqual(caught.exception.status, "stopped")

    def test_ctrl_c(self):
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGALRM)).start()
        self.addCleanup(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, signal.default_int_handler))
        with self.assertRaises(KeyboardInterrupt):
            self.zoo.lottery.sim(1000, trials=10**12)

    def test_faults(self):
        with self.assertRaisesRegex(self.zoo.RefusedError, r"zoo.rules:\d+:\d+: .*no one fights in Heavy Rain"):
            self.zoo.strike([], "horse_guard", self.zoo.Sky.HEAVY_RAIN)
        with self.assertRaises(self.zoo.RulesError) as caught:
            self.zoo.ratio(1, 0)
        self.assertEqual(caught.exception.status, "division_by_zero")
        with self.assertRaises(self.zoo.ArgumentError):
            self.zoo.blow(self.zoo.Input())
