"""Time rivals in turns, so that a busy machine slows them all alike."""

import time


def best_times(jobs, repeats):
    """The least processor time, in seconds, that each job took."""
    times = [[] for _ in jobs]
    for _ in range(repeats):
        for job, taken in zip(jobs, times, strict=True):
            start = time.process_time()
            job()
            taken.append(time.process_time() - start)
    return [min(taken) for taken in times]
