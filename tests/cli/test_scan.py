import json
from pathlib import Path

import numpy as np
import pytest
from command import CAYMAN, check_refused, check_same, printed, result, run, slow


@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [
        ("3 1 4 1 5", "--reverse", "14 11 10 6 5"),
        ("3 1 4 1 5", "--reverse --profile cayman", "14 11 10 6 5"),
        ("3\n1\n4\n", "--exclusive --init -2", "-2 1 2"),
        ("9007199254740993 -2", "", "9007199254740993 9007199254740991"),
        ("1 1", "--init 0.5", "1.5 2.5"),
        ("0,1;0,2", "", "0.1 0.30000000000000004"),
        ("1,5\n2,25\n", "--decimal comma", "1.5 3.75"),
        ("1,5\n2,25\n", "--decimal point", "1 6\n2 27"),
        slow("2 nan 7", "--op max", "2 nan nan"),
        slow("200 100", "--dtype u8", "200 44"),
    ],
)
def test_text(text, flags, expected):
    assert printed("scan", "-", *flags.split(), text=text) == expected + "\n"


@pytest.mark.parametrize("dtype", ["u1", slow("i2"), slow("?")])
def test_sums_widen_as_numpy_does(dtype, random):
    values = random.integers(-30000, 30000, (3, 1001)).astype(dtype)
    check_same(result("scan", values), np.cumsum(values, -1))


@pytest.mark.parametrize(
    ("op", "function", "dtype"),
    [
        slow("product", np.multiply, "i4"),
        ("min", np.minimum, "u1"),
        slow("and", np.bitwise_and, "?"),
        slow("or", np.bitwise_or, "u2"),
        slow("xor", np.bitwise_xor, "i4"),
    ],
)
def test_operators_and_their_types(op, function, dtype, random):
    values = random.integers(0, 12, (50, 7)).astype(dtype)
    check_same(result("scan", values, "--op", op), function.accumulate(values, -1))


@pytest.mark.slow
def test_axis_and_a_narrower_type(random):
    values = random.integers(0, 1000, (4, 5, 6))
    check_same(result("scan", values, "--axis", -2, "--dtype", "u8"), np.cumsum(values, 1, "u1"))


def test_scalar_and_empty_arrays():
    check_same(result("scan", np.array(7)), np.cumsum(np.array(7)))
    check_same(result("scan", np.zeros((2, 0), "i8")), np.zeros((2, 0), "i8"))


@pytest.mark.slow
def test_segments():
    Path("flags").write_text("0\n0\n256\n0\n1\n")
    assert printed("scan", "-", "--flags", "flags", text="1 2 3 4 5") == "1 3 3 7 5\n"
    keys = np.array([7, 7, 2, 2, 7])
    assert printed("scan", "-", "--keys", keys, "--reverse", text="1 2 3 4 5") == "3 2 7 4 5\n"


@pytest.mark.parametrize("profile", [(), slow(CAYMAN)])
def test_the_callers_operator(profile):
    words = ("scan", "-", "--combine", "b != 0 ? b : a", "--identity", 0, *profile)
    assert printed(*words, text="0 3 0 0 5 0") == "0 3 3 3 5 5\n"


def test_a_mistake_in_an_operator_is_shown():
    done = run("scan", "-", "--combine", "a + oops", "--identity", 0, text="1 2")
    assert done.returncode == 2 and b"oops" in done.stderr


@pytest.mark.slow
def test_without_f64_precision_never_changes_silently():
    done = run("scan", "-", *CAYMAN, text="0.1 0.5")
    assert done.stdout == b"0.1 0.6\n" and b"computing in f32" in done.stderr


def test_f64_is_refused_where_there_is_none():
    check_refused("--dtype f32", "scan", "-", *CAYMAN, text="0.123456789012")
    check_refused("f64", "scan", np.ones(2), *CAYMAN)


def test_json():
    description = {"version": 1, "dtype": "i64", "shape": [2]}
    assert json.loads(printed("scan", "-", "--json", text="1 2")) == description | {
        "values": [1, 3]
    }
    assert json.loads(printed("scan", "-", "--json", "-o", "out.txt", text="1 2")) == description
    assert Path("out.txt").read_text() == "1 3\n"


@pytest.mark.parametrize(
    ("cause", "words"),
    [
        ("axis", ("--axis", 1)),
        ("go together", ("--combine", "a + b")),
        ("go together", ("--identity", 0)),
        ("--op or --combine", ("--op", "min", "--combine", "a", "--identity", 0)),
        ("--flags or --keys", ("--flags", "a", "--keys", "b")),
        ("--flags is 3, and must have the input's shape, 2", ("--flags", np.ones(3))),
        ("--init must be a number", ("--init", "one")),
        ("--init does not fit in u16", ("--init", -1, "--dtype", "u16")),
        ("'300' does not fit in u8", ("--dtype", "u8")),
        ("f32", ("--op", "xor", "--dtype", "f32")),
    ],
)
def test_refusals(cause, words):
    check_refused(cause, "scan", "-", *words, "-o", "out.npy", text="1 300")


def test_fractions_do_not_become_integers():
    check_refused("cannot hold", "scan", np.array([0.5]), "--dtype", "i32")


def test_an_identity_is_never_truncated():
    words = ("--combine", "a > b ? a : b", "--identity", "0.5", "--exclusive")
    assert printed("scan", "-", *words, text="1 2") == "0.5 1\n"
    check_refused("--identity does not fit in i32", "scan", np.array([1, 2], "i4"), *words)


@pytest.mark.slow
def test_keys_with_decimals_need_no_f64():
    Path("keys.txt").write_text("0.5 0.5 1.5")
    assert printed("scan", "-", "--keys", "keys.txt", *CAYMAN, text="1 2 3") == "1 3 3\n"
