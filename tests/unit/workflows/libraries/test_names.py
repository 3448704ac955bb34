from hypothesis import given
from hypothesis import strategies as st

from harness.expectations.libraries.jax_names import JaxNames, StoredNames, value_at
from harness.workflows.libraries.names import Described, add_release

WARNING = "jax.old is deprecated: use jax.tree.map instead."


def described(present=(), deprecated=(), settings=None, draws=0.5, by_setting=None):
    return Described(
        present={*present, *deprecated},
        deprecated=dict.fromkeys(deprecated, WARNING),
        gone={},
        unreadable=[],
        settings=settings or {},
        helps={"jax_fast": "Goes fast."},
        draws={"normal": [draws]},
        draws_by_setting={name: {"normal": [x]} for name, x in (by_setting or {}).items()},
    )


def names_of(*releases):
    stored = StoredNames()
    for number, found in enumerate(releases, 1):
        add_release(stored, f"0.{number}", found)
    return JaxNames(stored)


@given(st.permutations(range(6)), st.lists(st.sampled_from("pda"), min_size=6, max_size=6))
def test_the_order_in_which_releases_come_does_not_matter(order, truth):
    stored = StoredNames()
    for index in order:
        name = ["jax.x"] * (truth[index] != "a")
        add_release(stored, f"0.{index}", described(name, name * (truth[index] == "d")))
    history = JaxNames(stored).histories.get("jax.x", {})
    assert [(value_at(history, f"0.{index}") or "absent")[0] for index in range(6)] == truth


def test_a_names_fate_from_each_side():
    names = names_of(described(), described(["jax.old"]), described([], ["jax.old"]), described())
    assert names.fate("jax.old", "0.1").added_in == "0.2"
    for release, presence in (("0.2", "present"), ("0.3", "deprecated"), ("0.4", "absent")):
        fate = names.fate("jax.old", release)
        assert (fate.presence, fate.deprecated_in, fate.removed_in) == (presence, "0.3", "0.4")
        assert fate.replacement == "jax.tree.map"
    assert names.known_part("jax.old.method") == "jax.old"


def test_a_name_that_came_back_is_not_called_removed():
    names = names_of(described(["jax.x"]), described(), described(["jax.x"]))
    assert [names.fate("jax.x", each).removed_in for each in ("0.1", "0.2", "0.3")] == [
        "0.2",
        "0.2",
        "",
    ]


def test_only_the_setting_that_brings_the_old_draws_back_is_named():
    before = described(settings={"jax_fast": "False", "jax_other": "False"})
    after = described(
        settings={"jax_fast": "True", "jax_other": "True"},
        draws=0.9,
        by_setting={"jax_fast": 0.5, "jax_other": 0.9},
    )
    [change] = names_of(before, after, described(draws=0.90001)).draws_changes
    setting = change.restored_by
    assert (change.release, setting.setting, setting.last_release) == ("0.2", "jax_fast", "0.2")
