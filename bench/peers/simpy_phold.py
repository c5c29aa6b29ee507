"""PHOLD in SimPy: `simpy_phold.py PROCESSES LAST_TICK` prints the seconds, and the arrivals at each process."""

import math
import sys
import time

import simpy
from simpy.events import ProcessGenerator

BITS = 2**64 - 1


def token(env: simpy.Environment, at: int, arrivals: list[int]) -> ProcessGenerator:
    count, seed = len(arrivals), at
    offsets = (1, 31, count // 3, count - 7)
    while True:
        seed = (seed + 0x9E3779B97F4A7C15) & BITS
        z = (seed ^ seed >> 30) * 0xBF58476D1CE4E5B9 & BITS
        z = (z ^ z >> 27) * 0x94D049BB133111EB & BITS
        z ^= z >> 31
        yield env.timeout(1 + int(-math.log(((z >> 11) + 1) / 2**53) * 1e9))
        at = (at + offsets[z & 3]) % count
        arrivals[at] += 1


def main(processes: int, last_tick: int) -> None:
    env, arrivals = simpy.Environment(), [0] * processes
    for at in range(processes):
        env.process(token(env, at, arrivals))
    start = time.perf_counter()
    env.run(last_tick + 1)
    print(f"seconds={time.perf_counter() - start}")
    print(*arrivals)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
