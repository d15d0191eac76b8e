"""The scenarios in tests/shell run the shrunk firmware. Here, each rule keeps a program's meaning."""

import sys
from functools import cache
from types import ModuleType

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readalike import paths
from readalike.device import firmware
from readalike.device.shrink import shrink


def result(source):
    scope = {}
    exec(source, scope)
    return scope["answer"]


@given(st.integers(-99, 99), st.integers(0, 5), st.sampled_from(["{} ** 2", "-{}", "3 - {}", "{}.real"]))
def test_a_folded_constant_keeps_its_value_wherever_it_stands(value, shift, form):
    sources = {
        "p.user": f"from . import limits\nfrom .limits import B as C\nanswer = {form.format('C')}, limits.A",
        "p.limits": f"A, _S = {value}, {shift}\nB = const(A << _S)",
    }
    shrunk = shrink(sources, "answer")
    assert result(shrunk["p.user"]) == (eval(form.format("x"), {"x": value << shift}), value)
    assert shrunk["p.limits"] == ""


def test_only_what_nothing_needs_is_left_out():
    source = (
        "TYPE_CHECKING = False\nif TYPE_CHECKING:\n    import nowhere\nelse:\n    import math\n"
        "COLOUR = (1, 2)\ncount = math.floor(1.5)\n"
        "def for_the_host(): return helper()\ndef helper(): pass\ndef started(): pass\ndef by_name(): pass\n"
        "answer = COLOUR, count, globals()['by_name']()"
    )
    shrunk = shrink({"p.m": source}, "from p.m import started, answer")["p.m"]
    assert result(shrunk) == ((1, 2), 1, None)
    assert "started" in shrunk and "helper" not in shrunk and "TYPE_CHECKING" not in shrunk


@pytest.mark.parametrize("processor", ["xtensawin", "rv32imc"])
def test_the_firmware_compiles_for_each_chip_family_shrunk_or_as_written(processor, monkeypatch):
    shrunk = firmware.files(processor)
    monkeypatch.setenv(firmware.AS_WRITTEN_VARIABLE, "1")
    written = firmware.files(processor)
    assert shrunk.keys() == written.keys()
    assert sum(map(len, shrunk.values())) < 0.92 * sum(map(len, written.values()))


def test_compiled_firmware_is_kept_until_it_is_damaged_or_its_source_changes(monkeypatch, tmp_path):
    def compile_again():
        firmware._files.cache_clear()
        return firmware.files("x86")["/readalike_badge/only.mpy"]

    def counting(sources, *_):
        compilations.append(sources)
        yield "/readalike_badge/only.mpy", sources["package.only"].encode()

    compilations, source = [], tmp_path / "package" / "only.py"
    source.parent.mkdir()
    source.write_text("first()")
    monkeypatch.setattr(firmware.readalike_badge, "__file__", str(source))
    monkeypatch.setattr(firmware, "_compile", counting)
    monkeypatch.setattr(firmware, "_files", cache(firmware._files.__wrapped__))
    assert (compile_again(), compile_again(), len(compilations)) == (b"first()", b"first()", 1)
    kept = paths.cache() / "firmware" / "x86.zip"
    kept.write_bytes(kept.read_bytes().replace(b"first", b"burst"))
    assert (compile_again(), len(compilations)) == (b"first()", 2)
    source.write_text("second()")
    assert compile_again() == b"second()"


def test_aliases_are_shared_between_modules_but_never_within_an_object(monkeypatch):
    sources = {
        "base": "class Base:\n def __init__(self, start): self._count, self.shown = start, 1\n"
        " def total(self): return self._count + self._extra()",
        "child": "from base import Base\ndef unnamed(amount, by=1): return amount * by\n"
        "class Child(Base):\n def _extra(self):\n  self._own, self._seen = 20, 7\n"
        "  return unnamed(self._own, by=2) + getattr(self, '_by_text')()\n"
        " def _by_text(self): return 300\n"
        "child = Child(4)\nanswer = child.total(), child.total(), child._seen, child.shown",
        "apart": "def _helper(quantity): return quantity\nanswer = _helper(5)",
    }
    shrunk = shrink(sources, "answer")
    monkeypatch.setitem(sys.modules, "base", base := ModuleType("base"))
    exec(shrunk["base"], vars(base))
    assert (result(shrunk["child"]), result(shrunk["apart"])) == ((344, 344, 7, 1), 5)
    gone = ("_count", "_extra", "_own", "unnamed", "amount", "start", "_helper", "quantity")
    assert not [name for name in gone if name in "".join(shrunk.values())]
    assert "_0" in shrunk["apart"] and "_0" in shrunk["child"] + shrunk["base"]
