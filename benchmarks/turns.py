"""Time rivals in turns, so that a busy machine slows them all alike."""

import time


def times_in_turns(jobs, repeats):
    """For each job, the processor time in seconds of each of its turns."""
    times = [[] for _ in jobs]
    for _ in range(repeats):
        for job, taken in zip(jobs, times, strict=True):
            start = time.process_time()
            job()
            taken.append(time.process_time() - start)
    return times


def best_times(jobs, repeats):
    return [min(taken) for taken in times_in_turns(jobs, repeats)]
