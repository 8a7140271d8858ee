import pytest

from gec_hub.core import InputError
from gec_hub.formats.yaml_files import parse_override, parse_yaml


def test_a_repeated_key_is_refused_at_any_depth():
    with pytest.raises(InputError, match=r"line 4: .*b is given twice"):
        parse_yaml("a:\n- b: 1\n  c: 2\n  b: 3\n", "file")


def test_a_merged_key_may_be_replaced():
    assert parse_yaml("a: &a {x: 1, y: 2}\nb: {<<: *a, x: 3}", "file")["b"] == {"x": 3, "y": 2}


def test_nested_aliases_are_checked_once():
    lines = ["k0: &k0 [a]", *(f"k{n}: &k{n} [*k{n - 1}, *k{n - 1}]" for n in range(1, 100))]
    assert len(parse_yaml("\n".join(lines), "file")) == 100


def test_only_settings_read_an_exponent_as_a_number():
    assert parse_override("rate=1e-4") == ("rate", 0.0001)
    assert parse_yaml("title: 1e4", "file") == {"title": "1e4"}


@pytest.mark.parametrize("value", ["2030-02-31", "[", "\x00", "[" * 5000])
def test_a_bad_value_names_its_key(value):
    with pytest.raises(InputError, match=r"seed.*not valid YAML"):
        parse_override(f"seed={value}")
