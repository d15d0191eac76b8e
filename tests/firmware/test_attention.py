from firmware.support import BAKING, MUSIC, SPACE, Badge, about


def alerted(badge):
    return [bytes.fromhex(find["summary"]) for find in badge.seen("alert")]


def test_the_best_match_comes_first():
    badge = Badge()
    weak, strong = about(SPACE, flips=30), about(BAKING, flips=0)
    badge.hear([weak], sender=1)
    badge.hear([strong], sender=2)
    for _ in range(13):
        badge.wait(10)
        badge.hear([weak], sender=1)
    assert alerted(badge) == [strong, weak]


def test_no_hour_has_more_alerts_than_the_budget():
    for budget in (1, 6):
        badge, times = Badge(alerts_per_hour=budget), []
        for step in range(3 * 180):
            badge.hear([about(step % 3, step)], sender=step)
            badge.wait(20, 10_000)
            times += [20 * step] * (len(badge.seen("alert")) - len(times))
        assert len(times) >= 3 * budget
        assert all(later - earlier >= 3600 for earlier, later in zip(times, times[budget:]))


def test_someone_who_has_left_raises_no_alert():
    badge = Badge()
    badge.hear([about(SPACE)])
    badge.wait(3)
    badge.hear([about(MUSIC)], sender=2)
    badge.wait(600)
    assert alerted(badge) == [about(SPACE)] and not badge.core.attention.waiting


def test_one_person_alerts_once_across_addresses_and_resets():
    badge, theirs = Badge(), [about(SPACE), about(MUSIC), about(BAKING)]
    badge.hear(theirs[:2], sender=1)
    badge.wait(3)
    badge.hear(theirs[2:], sender=1)
    badge.wait(4000, 100_000)
    restarted = Badge(seed=9, state=badge.core.save())
    for each in (badge, restarted):
        each.hear(theirs, sender=2)
        each.wait(5)
    assert len(alerted(badge)) == 1 and not alerted(restarted)
    restarted.hear([about(SPACE, 5)], sender=3)
    restarted.wait(3)
    assert alerted(restarted)


def test_the_budget_and_the_mute_outlast_a_reset():
    badge = Badge(alerts_per_hour=1)
    badge.hear([about(SPACE)])
    badge.wait(3)
    restarted = Badge(state=badge.core.save(), alerts_per_hour=1)
    restarted.hear([about(MUSIC)], sender=2)
    restarted.wait(5)
    assert not alerted(restarted)
    badge.core.mute(500)
    assert Badge(state=badge.core.save()).core.muted_s() == 500


def test_a_mute_ends():
    badge = Badge()
    badge.core.mute(60)
    for _ in range(5):
        badge.hear([about(SPACE)])
        badge.wait(11)
    assert not alerted(badge)
    badge.wait(6)
    assert alerted(badge) and not badge.core.muted_s()


def test_not_this_again_covers_like_documents_only():
    badge = Badge()
    badge.hear([about(SPACE)])
    badge.wait(200)
    badge.core.not_again(badge.seen("alert")[0])
    restarted = Badge(state=badge.core.save())
    restarted.hear([about(SPACE, 1, flips=0)], sender=2)
    restarted.hear([about(MUSIC)], sender=3)
    restarted.wait(3)
    assert alerted(restarted) == [about(MUSIC)] and not restarted.core.attention.waiting
