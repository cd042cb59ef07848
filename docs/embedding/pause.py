"""Plays one throw of Risk with real dice, a process for each: `python pause.py FACE`."""

import sys
from pathlib import Path

import risk

saved = Path("throw.json")
play = risk.throw.resume(saved.read_text()) if saved.exists() else risk.throw.start(3, 2, ask_dice=True)
play.answer(int(sys.argv[1]))
saved.write_text(play.save())
if play.question:
    print("Roll a", play.question.prompt)
elif play.outcome:
    print(play.outcome.result)
