"""The check of licences can fail, and the notices have those that no manifest names."""

import pytest
from licences import is_allowed, linked, notices


@pytest.mark.parametrize(
    ("licence", "allowed"),
    [
        ("MIT/Apache-2.0", True),
        ("GPL-3.0-only OR MIT", True),
        ("Apache-2.0 WITH LLVM-exception", True),
        ("GPL-3.0-only", False),
        ("(MIT OR Apache-2.0) AND MPL-2.0", False),
        ("GPL-2.0-only WITH Classpath-exception-2.0", False),
        (None, False),
    ],
)
def test_expressions(licence, allowed):
    assert is_allowed(licence) == allowed


def test_notices_cover_the_fonts_and_the_c_libraries():
    text = notices(linked())
    for owner in ("Bitstream, Inc.", "Tavmjong Bah", "Daan Leijen", "Meta Platforms", "Edenhill"):
        assert owner in text
