"""Calls that take several inputs."""

import concepta
import numpy


def test_matrices_share_the_names_of_their_columns():
    before, after = numpy.array([[1, 0]] * 3), numpy.array([[0, 1]] * 3)
    shifts = concepta.compare(before, after, attributes=iter(["tea", "jam"]))
    trends = {tuple(shift["intent"]): shift["trend"] for shift in shifts}
    assert trends == {("tea",): "vanished", ("jam",): "appeared"}
    assert concepta.merge(before, after, attributes=["tea", "jam"]).context.support("jam") == 3
