import threading

from persv.telephone import turns
from persv.telephone.turns import Turns
from waiting import wait_until


def queue_up(queue, patience, done):
    def work():
        with queue.take(patience), queue.take(patience):
            done.append(patience)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


def test_the_most_urgent_go_first_and_a_long_queue_is_an_overload(monkeypatch):
    monkeypatch.setattr(turns, "LEASE_SECONDS", 600)
    monkeypatch.setattr(turns, "MAX_WAITING", 3)
    queue, done = Turns(), []
    with queue.take(0):
        threads = [queue_up(queue, patience, done) for patience in (2000, 0, 1000, 0)]
        wait_until(lambda: queue.overloaded)
    for thread in threads:
        thread.join()
    assert done == [0, 0, 1000, 2000]
    assert not queue.busy


def test_a_stalled_turn_holds_nobody_up_for_long():
    queue, done = Turns(), []
    with queue.take(0):
        queue_up(queue, 1, done)
        wait_until(lambda: done)
    assert not queue.busy
