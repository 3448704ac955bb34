import time

from harness.plan import costs


def test_the_time_left_follows_the_pace_once_enough_has_run(monkeypatch):
    monkeypatch.setattr(costs, "LEAST_SECONDS", 0)
    left = costs.Estimate()
    left.ahead = 1000
    left.ran(100, 80)
    assert left.seconds_left() is None
    time.sleep(0.2)
    left.ran(400, 500)
    assert 0.2 <= left.seconds_left() < 10


def test_one_overrated_scenario_does_not_bring_on_an_estimate(monkeypatch):
    monkeypatch.setattr(costs, "LEAST_SECONDS", 0)
    left = costs.Estimate()
    left.ahead = 5000
    left.ran(1700, 3)
    assert left.seconds_left() is None
