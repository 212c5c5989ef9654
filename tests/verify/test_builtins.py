"""Integer built-ins against their definitions in the OpenCL specification, on awkward operands."""

import random

import pytest
from verifier import verify_text

TYPES = {"uchar": (8, False), "short": (16, True), "int": (32, True), "ulong": (64, False)}


def expectations(name, a, b):
    width, signed = TYPES[name]
    low, high = (-(2 ** (width - 1)), 2 ** (width - 1) - 1) if signed else (0, 2**width - 1)
    bits, turn = a % 2**width, b % width

    def clamp(value, least=low, greatest=high):
        return max(least, min(value, greatest))

    return {
        "min(a, b)": min(a, b),
        "max(a, b)": max(a, b),
        "abs(a)": abs(a),
        "abs_diff(a, b)": abs(a - b),
        "add_sat(a, b)": clamp(a + b),
        "sub_sat(a, b)": clamp(a - b),
        "hadd(a, b)": (a + b) >> 1,
        "rhadd(a, b)": (a + b + 1) >> 1,
        "mul_hi(a, b)": (a * b) >> width,
        "clz(a)": width - bits.bit_length(),
        "popcount(a)": bits.bit_count(),
        "rotate(a, b)": bits << turn | bits >> (width - turn),
        "convert_char_sat(a)": clamp(a, -128, 127),
        "convert_uint_sat(a)": clamp(a, 0, 2**32 - 1),
        "convert_uchar_sat(convert_float(a))": clamp(a, 0, 255),
        "((float)a < 0)": int(a < 0),
        f"select(({name}2)a, ({name}2)b, ({name}2)a).y": b if bits >> (width - 1) else a,
        f"shuffle(({name}2)(a, b), as_u{name.removeprefix('u')}2(({name}2)b)).x": (a, b)[b % 2],
    }


@pytest.mark.parametrize("name", TYPES)
def test_integer_functions(tmp_path, name):
    width, signed = TYPES[name]
    shift = 2 ** (width - 1) if signed else 0
    generator = random.Random(name)
    values = [0, 1, 2 ** (width - 1) - 1, 2 ** (width - 1), 2**width - 1]
    values += [generator.getrandbits(width) for _ in range(3)]
    lines = [f"__kernel void k(void) {{ {name} a, b;"]
    for _ in range(16):
        a, b = (generator.choice(values) - shift for _ in range(2))
        lines.append(f"a = {a % 2**64}UL, b = {b % 2**64}UL;")
        for call, wanted in expectations(name, a, b).items():
            lines.append(f"__assert(({name}){call} == ({name}){wanted % 2**64}UL);")
    answer = verify_text(tmp_path, "\n".join([*lines, "}"]), "--local", 1, "--groups", 1)
    assert answer["verdict"] == "proved", lines[answer["line"] - 1]
