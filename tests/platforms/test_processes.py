"""What a ported rulec must do as a process: wait for input, stop at Ctrl-C, and bear a reader that goes away."""

import json
import shlex
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

RULEC = shlex.split(sys.argv.pop(1))
RISK = str(Path(__file__).resolve().parents[2] / "rulesdefs" / "risk" / "risk.rules")


def start(*words):
    return subprocess.Popen([*RULEC, *words], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def ask(process, message):
    process.stdin.write(message)
    process.stdin.flush()


class Processes(unittest.TestCase):
    def test_serve_answers_each_request_before_the_next(self):
        with start("serve", RISK) as process:
            for _ in range(2):
                ask(process, b'{"command": "describe"}\n')
                self.assertEqual(json.loads(process.stdout.readline())["name"], "risk")
            process.stdin.close()
            self.assertEqual(process.wait(30), 0)

    def test_the_language_server_answers_and_exits_with_its_input_open(self):
        def send(**message):
            body = json.dumps({"jsonrpc": "2.0", **message}).encode()
            ask(process, b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

        def receive():
            length = int(process.stdout.readline().split(b":")[1])
            process.stdout.readline()
            return json.loads(process.stdout.read(length))

        with start("lsp") as process:
            send(id=1, method="initialize", params={"capabilities": {}})
            self.assertIn("hoverProvider", receive()["result"]["capabilities"])
            send(id=2, method="shutdown")
            self.assertEqual(receive()["id"], 2)
            send(method="exit")
            self.assertEqual(process.wait(30), 0)

    def test_ctrl_c_prints_the_counts_so_far(self):
        # Until the trials have begun, Ctrl-C just ends it.
        for seconds in (1, 4, 16):
            with start("sim", "2d6", "-n", "1e14", "--seed", "1", "--json") as process:
                time.sleep(seconds)
                process.send_signal(signal.SIGINT)
                output = process.communicate(timeout=30)[0]
            if output:
                break
        self.assertEqual(process.returncode, 130)
        self.assertTrue(json.loads(output)["stopped"])

    def test_a_reader_may_leave_early(self):
        with start("odds", "d100000", "--csv") as process:
            self.assertEqual(process.stdout.readline(), b"result,probability\n")
            process.stdout.close()
            self.assertEqual(process.stderr.read(), b"")
            self.assertEqual(process.wait(30), 0)


if __name__ == "__main__":
    unittest.main()
