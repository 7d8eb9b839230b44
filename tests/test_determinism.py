"""The same input gives the same output, whatever the hash seed and whatever ran before."""

import os
import subprocess
import sys
from pathlib import Path

import leaklint
from tests.projects import as_project

FIXTURES = Path(__file__).parent.parent / "fixtures"
CHECK_SHUFFLED = """
import pathlib, random, sys
import leaklint

cases = sorted(pathlib.Path(sys.argv[1]).iterdir())
rng = random.Random(sys.argv[2])
rng.shuffle(cases)
ballast, output = [], {}
for case in cases:
    ballast.append([object() for _ in range(rng.randrange(50))])  # moves later addresses
    output[case] = ascii(leaklint.check(case, select="ALL"))
print(*(output[case] for case in sorted(output)), sep="\\n")
"""


def test_all_fixtures_in_any_order_and_with_any_hash_seed(tmp_path):
    for number, case in enumerate(sorted(FIXTURES.glob("*/LK*/*"))):
        as_project(case, tmp_path / f"{number}-{case.stem}")
    outputs = [
        subprocess.check_output(
            [sys.executable, "-c", CHECK_SHUFFLED, tmp_path, seed],
            env={**os.environ, "PYTHONHASHSEED": seed},
            text=True,
        ).splitlines()
        for seed in ("1", "2", "3")
    ]
    assert sum("Finding" in line for line in outputs[0]) > 300
    assert outputs[0] == outputs[1] == outputs[2]


def test_copies_of_a_file_give_one_place(tmp_path):
    code = (FIXTURES / "hard-cases/LK501/leak_place_must_not_vary.py").read_bytes()
    for copy in range(20):
        (tmp_path / f"copy{copy}.py").write_bytes(code)
    findings = leaklint.check(tmp_path)
    assert len(findings) == 20
    assert len({(each.code, each.line, each.message, each.help) for each in findings}) == 1
