import random
import uuid

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.verdict.outcome import CUT
from harness.verdict.printed import Gap, Printout, Uncompared


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Array(0., dtype=float32, weak_type=True)", "DeviceArray(0., dtype=float32)"),
        ("(np.float32(1.0), np.True_, np.int64(3))", "(1.0, True, 3)"),
        ("2.0000000000000004e-300", "2e-300"),
        ("[0.00012346 1.0000001 ]", "[0.00012345\n 1.        ]"),
        ("Array([nan, 1.+2.j], dtype=complex64)", "Array([nan, 1. +2.0000002j], dtype=complex64)"),
        ("array([0, ..., 9], shape=(2000,))", "array([0, ..., 9])"),
        ("jax 0.4.34 [CpuDevice(id=0)]", "jax 0.12.1.dev3 [TFRT_CPU_0]"),
        ("2025-01-02 12:00:01 <f at 0x7f00aa01>\n", "2026-03-04 13:10:11 <f at 0x55aa0001>\n\n"),
        ("3.9.1 (main, Dec 5 2021, 18:12:31) [GCC 9.2]", "3.13.0 (main, Oct 7 2024) [Clang 18 ]"),
        ("wait 1000 ms", "wait 1 s"),
        ("jax:    0.4.3\njax.devices (1 total): x\n1", "jax:    0.7.2\ndevice info: cpu-1\n1"),
    ],
)
def test_spelling_is_no_change(one, other):
    assert Printout.of(one).agrees(Printout.of(other))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("0.0", "2e-300"),
        ("[0.]", "[-0.]"),
        ("nan", "1.0"),
        ("inf", "-inf"),
        ("1.0", "1.001"),
        ("0.1", "0.2"),
        ("1000000", "1000001"),
        ("[1 2]", "[1. 2.]"),
        ("[[1]]", "[1]"),
        ("(0, 1)", "(0,)"),
        ("Array(1., dtype=float32)", "Array(1., dtype=bfloat16)"),
        ("np.float32(1.0)", "np.float64(1.0)"),
        ("ShapeDtypeStruct(shape=(1,), dtype=int32)", "ShapeDtypeStruct(shape=(1,), dtype=int8)"),
        ("time 0.5", "time 0.7"),
        ("numpy: 1.0", "numpy: 2.0"),
        ("loss 1.0 in 3 ms", "loss 2.0 in 3 ms"),
        ("a\nb", "a"),
        ("max 3.0 min 0.5", "max 99.0 min 0.5"),
        ("wall heat 300.0", "wall heat 900.0"),
        ("fell for 3.2 s", "fell for 4.5 s"),
        ("mask 0x3f800000", "mask 0x7fc00000"),
        ("1.25x", "1.75x"),
        ("[1000.]", "[1001.]"),
        ("9" * 5000, "9" * 4999 + "8"),
        ("jax 0.4.34 on 2025-01-02 gives 1.0", "jax 0.7.2 on 2026-01-02 gives 2.0"),
        ("jax:    0.4.34 loss 1.0", "jax:    0.7.2 loss 2.0"),
        ("platform: cpu, loss 1.0", "platform: cpu, loss 2.0"),
        ("JAX_ENABLE_X64=1 loss 1.0", "JAX_ENABLE_X64=1 loss 2.0"),
        ("cpu:1.5", "cpu:2.5"),
    ],
)
def test_a_value_a_dtype_or_a_shape_is_a_change(one, other):
    assert not Printout.of(one).agrees(Printout.of(other))


def test_noise_is_ignored_unless_only_one_side_has_it():
    noisy = Printout.of("pid 1 loss 0.5", "pid 2 loss 0.5")
    assert noisy.agrees(Printout.of("pid 8 loss 0.5", "pid 9 loss 0.5"))
    assert not noisy.agrees(Printout.of("pid 8 loss 0.7", "pid 9 loss 0.7"))
    assert not noisy.agrees(Printout.of("pid 1 loss 0.5", "pid 1 loss 0.5"))
    assert Printout.of("in abc\nok", "in xyz\nok").agrees(Printout.of("in q\nok", "in r\nok"))


def side(line, seed=0, runs=5):
    """What some runs print, where `line` makes one run's text from a source of randomness."""
    rng = random.Random(seed)
    return Printout.of(*(line(rng) for _ in range(runs)))


NOISES = {
    "number": lambda rng: str(rng.random()),
    "id": lambda rng: f"{rng.getrandbits(128):032x}",
    "short id": lambda rng: f"{rng.getrandbits(24):06x}",
    "uuid": lambda rng: str(uuid.UUID(int=rng.getrandbits(128))),
    "address": lambda rng: hex(rng.getrandbits(48)),
    "word": lambda rng: "".join(rng.choices("bcdfgh", k=8)),
    "name in parts": lambda rng: "-".join(
        f"x{rng.random()}"[::2] for _ in range(rng.randint(1, 9))
    ),
    "time": lambda rng: rng.choice(
        [f"{rng.uniform(900, 999):.0f} ms", f"{1 + rng.random():.2f} s"]
    ),
    "version": lambda rng: f"0.{rng.randrange(99)}.1",
}


@pytest.mark.parametrize("noise", NOISES.values(), ids=NOISES)
@given(seed=st.integers(0, 10**6), form=st.sampled_from(["{} loss {}", "loss {1} by {0} done"]))
@settings(max_examples=15)
def test_noise_is_no_change_and_hides_none_beside_it(noise, seed, form):
    def losing(loss, seed):
        return side(lambda rng: form.format(noise(rng), loss), seed)

    same = losing(1.5, seed).compared(losing(1.5, seed + 1))
    assert not same.differences and same.same_values == 1 and same.uncompared
    assert not losing(1.5, seed).agrees(losing(2.5, seed + 1))


@pytest.mark.parametrize(
    ("before", "after", "is_same"),
    [
        (lambda r: f"{r.random()}", lambda r: f"{3 * r.random()}", True),
        (lambda r: f"{r.random()}", lambda r: "nan", False),
        (lambda r: f"{r.random()}", lambda r: r.choice([f"{r.random()}", "inf"]), False),
        (lambda r: f"{r.uniform(1, 2)}e-9", lambda r: f"{r.uniform(1, 2)}e9", False),
        (lambda r: f"{r.uniform(1, 1.001)}", lambda r: f"{r.uniform(3, 3.001)}", False),
        (
            lambda r: f"pid {r.randrange(700, 709)}",
            lambda r: f"pid {r.randrange(5000, 5009)}",
            True,
        ),
        (lambda r: f"np.float32({r.random()})", lambda r: f"np.float64({r.random()})", False),
        (lambda r: f"[{r.random()} 1.]", lambda r: f"[{r.random()} 2.]", False),
        (lambda r: "[0. 1.]", lambda r: f"[0. {r.random()}]", False),
        (lambda r: "took 0.01 s", lambda r: f"took 0.0{r.randrange(9)} s", True),
        (lambda r: "t 0.12", lambda r: f"t 0.1{r.randrange(2, 5)}", True),
        (lambda r: "x 1\n" * r.randrange(1, 9), lambda r: "x 1\n" * r.randrange(3, 12), True),
        (lambda r: "x 1\n" * r.randrange(9), lambda r: "x nan\n" * r.randrange(9), False),
        (
            lambda r: "again\n" * r.randrange(4) + "x 1",
            lambda r: "again\n" * r.randrange(4) + "x 2",
            False,
        ),
    ],
)
def test_when_a_wavering_value_has_changed(before, after, is_same):
    one, other = side(before, seed=1), side(after, seed=2)
    assert one.agrees(other) == other.agrees(one) == is_same


def test_coin_flips_that_fell_alike_by_luck_are_no_change():
    def flips(rng):
        return str([rng.randrange(2) for _ in range(300)])

    assert side(flips, seed=1).agrees(side(flips, seed=2))


def cut(text, at):
    return f"{text[:at]}\n{CUT}\n{text[-at:]}"


@pytest.mark.parametrize("between", [", ", "\n"])
def test_both_ends_of_a_cut_output_are_compared_and_the_cut_is_told(between):
    def printed(changed=None, at=700):
        return cut(between.join("nan" if n == changed else f"{n}.25" for n in range(900)), at)

    whole = Printout.of(printed(at=10**6).partition(f"\n{CUT}")[0])
    for other in (Printout.of(printed(450, at=903)), whole):
        found = Printout.of(printed(), printed()).compared(other)
        assert not found.differences and Uncompared(Gap.CUT) in found.uncompared
    for changed in (0, 50, 850, 899):
        assert not Printout.of(printed()).agrees(Printout.of(printed(changed)))


def test_what_was_left_out_is_told_value_by_value():
    one, other = (
        side(lambda r, v=version: f"jax {v} drew {r.random():.3f} of 7\n[0 ... 9]", runs=2)
        for version in ("0.5.0", "0.6.0")
    )
    told = [(gap.why, gap.values) for gap in one.compared(other).uncompared]
    assert told == [(Gap.NOISE, ("0.844",)), (Gap.LABEL, ("0.5.0",)), (Gap.ELIDED, ())]


@pytest.mark.parametrize(
    ("form", "is_telling"),
    [
        ("", False),
        ("jax 0.7.2", False),
        ("loss {}", False),
        ("Training\nloss {}", False),
        ("all equal\ntook {} s", True),
        ("loss {} finite True", True),
    ],
)
def test_only_a_steady_result_makes_a_comparison_telling(form, is_telling):
    one, other = (side(lambda rng: form.format(rng.random()), seed) for seed in (1, 2))
    assert one.compared(other).is_telling == is_telling


def test_an_expected_time_or_version_is_no_wildcard():
    printout = Printout.of("jax 0.7.2 fell 5.0 s")
    assert all(map(printout.shows, ("jax 0.7.2", "fell 5", "5 s")))
    assert not any(map(printout.shows, ("jax 0.7.1", "6 s", "5 ms")))


WORDS = st.sampled_from(["max", "min", "s", "ms", "took", "wall", "time", "elapsed", "jax:", "at"])
NUMBERS = st.integers(1, 999).map(lambda n: n / 8)


@given(st.lists(st.tuples(WORDS, NUMBERS), min_size=1, max_size=5), st.data())
def test_no_word_hides_a_steady_change(pairs, data):
    def printed(changed=None):
        return " ".join(f"{w} {x * 2 if n == changed else x}" for n, (w, x) in enumerate(pairs))

    after = printed(data.draw(st.integers(0, len(pairs) - 1)))
    assert not Printout.of(printed(), printed()).agrees(Printout.of(after, after))


@given(st.lists(st.floats(width=32), min_size=1, max_size=5))
def test_a_value_is_the_same_in_each_releases_spelling(values):
    plain = ", ".join(map(repr, values))
    spellings = [
        f"Array([{plain}], dtype=float32, weak_type=True)",
        f"DeviceArray([{plain}], dtype=float32)",
        "[" + "\n ".join(map(repr, values)) + "]",
        "[" + ", ".join(f"np.float32({value!r})" for value in values) + "]",
    ]
    assert all(Printout.of(spellings[0]).agrees(Printout.of(each)) for each in spellings)


PIECES = [
    "Array(",
    "np.float32(",
    ")",
    "(",
    "[",
    "]",
    ", dtype=int8",
    "1.5",
    "-0",
    "e9",
    "nan",
    "\n",
    " ",
    " ms",
    "0.4.34",
    "...",
    f"\n{CUT}\n",
    "w" * 1000,
]


@given(*[st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join)] * 2)
def test_any_output_equals_itself_and_can_be_compared(one, other):
    first, second = Printout.of(one), Printout.of(other)
    assert first.agrees(Printout.of(one, one)) and first.shows(one)
    assert (first == second) == (second == first)
    assert Printout.of(one, other).agrees(Printout.of(one, other))


def test_closeness_is_no_equality_since_it_is_not_transitive():
    one, two, three = map(Printout.of, ("0.5001", "0.5002", "0.5003"))
    assert one.agrees(two) and two.agrees(three) and not one.agrees(three)
    assert one != two
