from lifecat.jit import clock


def test_the_clock_stands_still_during_a_compile_and_the_user_is_told(monkeypatch, caplog):
    clock._announce.cache_clear()  # it would not repeat what an earlier test announced
    times = iter([10, 12, 40, 43])
    monkeypatch.setattr(clock, "now", clock.Clock(lambda: next(times)))
    with caplog.at_level("INFO", "lifecat"):
        began = clock.now()
        with clock.compiling("this"):
            during = clock.now()
    assert (during - began, clock.now() - began) == (2, 5)
    assert caplog.messages == ["Compiling this, which is kept for later runs."]
