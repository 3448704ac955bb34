import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.verdict.printed import Printout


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
        ("12:00:01 took 3.2 ms at 0x7f00aa01\n", "13:10:11 took 1.5 s at 0x55aa0001\n\n"),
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
