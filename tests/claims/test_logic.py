"""A condition means what plain Python makes of it, cell by cell."""

import random
from dataclasses import replace
from itertools import product

import pytest
import yaml

import simlib
from tests.claims.test_judging import statuses
from tests.report.planted import planted
from tests.support import slow

SIZES, SCHEMES = [50, 100, 200], {"folds=2": 0, "folds=10": 1, "scheme=loo": 2}
SDS, BIASES = [[0.1, 0.5, 0.3], [0.5, 0.3, 0.1], [0.3, 0.3, 0.5]], (0.3, -0.3, 0)
FITS = [2, 10, 50]
CELLS = list(product(range(3), range(3)))
LIMITS = {"sd": [0.05, 0.2, 0.4, 0.6], "bias": [-0.5, -0.15, 0.15, 0.5], "fits": [2, 5, 10, 60]}
PLANTED = {
    "sd": lambda n, s: SDS[n][s],
    "bias": lambda n, s: BIASES[s],
    "fits": lambda n, s: FITS[s],
}


def comparison(rng):
    measure = rng.choice(list(LIMITS))
    size, scheme = rng.choice([None, None, *SIZES]), rng.choice([None, None, None, *SCHEMES])
    rest = f"{rng.choice(['<', '>', '<=', '>='])} {rng.choice(LIMITS[measure])}"

    def plain(n, s):
        value = PLANTED[measure](SIZES.index(size) if size else n, SCHEMES.get(scheme, s))
        return eval(f"{value} {rest}")

    return f"{measure}({', '.join(filter(None, [size and f'n={size}', scheme]))}) {rest}", plain


def condition(rng, depth):
    """Its text, and a function that tells whether it is true of a cell."""
    if not depth:
        return comparison(rng)
    (a, f), (b, g) = (condition(rng, rng.randrange(depth)) for _ in range(2))
    return rng.choice(
        [
            (f"(not {a})", lambda *cell: not f(*cell)),
            (f"({a} and {b})", lambda *cell: f(*cell) and g(*cell)),
            (f"({a} or {b})", lambda *cell: f(*cell) or g(*cell)),
            (f"any({a})", lambda *_: any(f(*cell) for cell in CELLS)),
            (f"all({a})", lambda *_: all(f(*cell) for cell in CELLS)),
        ]
    )


@pytest.mark.parametrize("seed", [0, slow(1), slow(2)])
def test_random_conditions_agree_with_plain_python(seed):
    rng = random.Random(seed)
    cases = [condition(rng, 4) for _ in range(400)]
    expected = {
        text: "holds" if all(plain(*cell) for cell in CELLS) else "fails" for text, plain in cases
    }
    result = planted(SDS, BIASES, seed=seed)
    claims = [{"role": "why", "text": "So.", "when": text} for text in expected]
    found = replace(result, record=result.record | {"claims": claims}).claims
    assert dict(zip(found.condition, found.status, strict=True)) == expected
    assert 0.2 < (found.status == "holds").mean() < 0.8


def check(expected, *design, **changes):
    found = statuses(expected, *(design or (SDS, BIASES)), **changes)
    assert dict(zip(expected, found, strict=True)) == expected


def test_not_and_any_apply_to_each_cell():
    expected = {
        "not abs(relative_bias()) > 0.05": "fails",
        "not (relative_bias() > 0.05 or relative_bias() < -0.05)": "fails",
        "any(fits() < 3 and relative_bias() > 0.05)": "holds",
        "not any(fits() < 3 and relative_bias() > 0.05)": "fails",
        "any(fits() > 3 and relative_bias() > 0.05)": "fails",
        "abs(bias()) > 0.1 or fits() > 20": "holds",
        "abs(bias()) > 0.1 or bias() > 0": "unclear",
        "not all(off)": "holds",
        "not off": "fails",
    }
    check(expected, let={"off": "abs(bias()) > 0.1"})


def test_sides_that_pick_different_cells_lose_none_and_invent_none():
    off = "abs(bias(scheme=kfold)) > 0.1"
    check(
        {
            f"{off} and fits() < 60": "holds",
            f"{off} and fits() < 20": "fails",
            f"any({off} and fits() > 20)": "fails",
            f"not ({off} and fits() > 20)": "holds",
            f"{off} or fits() > 60": "holds",
            "bias(scheme=kfold) > 0.1 or bias() < -0.1": "fails",
            "bias(scheme=kfold) > 0.1 or bias() < 0.1": "holds",
        }
    )
    small, large = "sd(n=[50, 100])", "sd(n=[200, 400])"
    expected = {
        f"{small} > 0.3 and {large} < 0.3": "holds",
        f"{small} > 0.3 and {large} > 0.3": "fails",
        f"not ({small} > 0.3 and {large} < 0.3)": "fails",
        f"{small} < 0.3 or {large} < 0.3": "holds",
        f"{small} < 0.3 or {large} > 0.3": "fails",
    }
    check(expected, [[0.5] * 3] * 2 + [[0.1] * 3] * 2)


def test_a_comment_ends_with_its_line():
    expected = {
        "sd(n=50) > 0  # the smaller size\nand sd(n=100) < 0": "fails",
        "# it's the first\nsd(n=50) > 0  # must be > 0\r\nand sd(n=100) > 0  # and so on": "holds",
        "less < 0": "holds",
        "sd(data='no #1') > 0  # a label isn't a comment": "holds",
    }
    let = {"less": "sd()  # in units\n- 1"}
    check(expected, let=let, data={"kind": "linear", "label": "no #1"})


@pytest.mark.parametrize("rest", ["and sd() < 0", "or (low", "and low", "* 2"])
def test_a_comment_that_yaml_has_joined_to_the_next_line_is_refused(rest):
    rest = rest.replace("(low", "(sd() < 0  # again\n  or low)")
    claim = yaml.safe_load(f"why: So.\nwhen: >-\n  sd() > 0.01  # all of them\n  {rest}")
    with pytest.raises(simlib.InputError, match=r"claim 1.*inside a comment"):
        planted(SDS, replicates=2, claims=claim, let={"low": "sd() < 0"})


def test_a_number_in_a_comment_may_not_be_typed_in_the_text():
    with pytest.raises(simlib.InputError, match="17% is typed"):
        planted(SDS, replicates=2, claims={"why": "By 17%.", "when": "sd() > 0  # about 17%"})
