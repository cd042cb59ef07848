"""Fights the same battles through a pipe, as any language can. Usage: pipe.py PROGRAM"""

import json
import subprocess
import sys

with subprocess.Popen([sys.argv[1], "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
    assert server.stdin and server.stdout
    for seed in range(1, 21):
        request = {"command": "run", "name": "battle", "arguments": {"attackers": 50, "defenders": 55}, "seed": seed}
        print(json.dumps(request), file=server.stdin, flush=True)
        outcome = json.loads(server.stdout.readline())["outcome"]
        print(outcome["result"], outcome["attackers"], outcome["defenders"])
