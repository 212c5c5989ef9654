from pathlib import Path

import numpy as np
import pytest
from command import CAYMAN, check_refused, check_same, printed, result, run


def reference(logits, axis=-1):
    logits = logits.astype("f8")
    powers = np.exp(logits - logits.max(axis, keepdims=True))
    return powers / powers.sum(axis, keepdims=True)


def check_close(actual, expected):
    assert actual.dtype == "f4" and actual.shape == expected.shape
    np.testing.assert_allclose(actual, expected, rtol=1e-5)


@pytest.mark.parametrize("profile", [(), CAYMAN])
def test_a_vocabulary_of_logits(profile, random):
    logits = 3 * random.standard_normal((3, 50257), "f4")
    check_close(result("softmax", logits, *profile), reference(logits))


@pytest.mark.slow
def test_axis_scale_and_log(random):
    logits = random.standard_normal((9, 5), "f4")
    actual = result("softmax", logits, "--axis", 0, "--scale", -0.5, "--log")
    check_close(actual, np.log(reference(-0.5 * logits, 0)))


def test_masks(random):
    logits = random.standard_normal((3, 5), "f4")
    keep = np.array([True, False, True, True, False])
    Path("keep").write_text("1 0 1 1 0")
    for mask in (keep, "keep"):
        check_close(
            result("softmax", logits, "--mask", mask), reference(np.where(keep, logits, -np.inf))
        )
    bias = random.standard_normal((3, 5))
    causal = np.where(np.tri(3, 5, 2, bool), logits + bias, -np.inf)
    check_close(result("softmax", logits, "--mask", bias, "--causal"), reference(causal))


@pytest.mark.slow
def test_text_is_computed_in_f64_unless_told():
    check_same(result("softmax", "-", text="7 7 7 7"), np.full(4, 0.25))
    assert printed("softmax", "-", "--dtype", "f32", text="-inf 0 0") == "0 0.5 0.5\n"


@pytest.mark.slow
def test_reproducible_bits_do_not_depend_on_the_profile(random):
    words = ("softmax", random.standard_normal((2, 300), "f4"), "--reproducible")
    check_same(result(*words), result(*words, *CAYMAN))


@pytest.mark.parametrize(
    ("cause", "words"),
    [
        ("mask", ("--mask", np.ones(3, bool))),
        ("axis", ("--axis", -2)),
        ("--scale must be a number", ("--scale", "big")),
        ("--dtype must be f16", ("--dtype", "i32")),
    ],
)
def test_refusals(cause, words):
    check_refused(cause, "softmax", "-", *words, text="1 2")


def test_a_mask_that_could_be_meant_the_other_way_gets_a_note():
    def notes(mask):
        return run("softmax", np.zeros(3, "f4"), "--mask", mask).stderr.decode()

    assert "so it is added" in notes(np.array([1, 0, 1], "f4"))
    assert "hides everything" in notes(np.array([0, 0, 0]))
    assert notes(np.array([1, 0, 1])) == notes(np.array([0, 0.5, 1], "f4")) == ""
