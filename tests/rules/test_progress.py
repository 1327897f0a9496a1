from itertools import product

from rules.ozr.clock import DAY
from rules.progress import Progress, as_of, paced, resized, ticked


def test_time_ticks_it_at_every_so_many_dawns_however_it_passes():
    for size, days, start in product((1, 4), (1, 3), (0, DAY - 1, DAY + 5)):
        first = stepped = paced(Progress(size), start, days)
        for now in range(start, 16 * DAY, DAY // 2):
            stepped = as_of(stepped, now)
            dawns = now // DAY - start // DAY
            assert stepped == as_of(first, now)
            assert stepped.filled == min(dawns // days, size)
            assert stepped.full == (now >= first.fills_at)


def test_days_spent_full_do_not_count():
    now = 50 * DAY
    full = as_of(paced(Progress(2), 0, 3), now)
    for again in ticked(full, now, -1), resized(full, now, 3):
        assert again.fills_at == 53 * DAY


def test_a_tick_taken_back_at_dawn_is_not_made_again_at_once():
    now = 2 * DAY
    full = as_of(paced(Progress(1), 0, 1), now)
    assert as_of(ticked(full, now, -1), now).filled == 0


def test_it_stays_within_its_segments():
    assert ticked(Progress(4, 3), 0, 9).filled == 4
    assert ticked(Progress(4), 0, -1).filled == 0
    assert resized(Progress(6, 5), 0, 4).full
