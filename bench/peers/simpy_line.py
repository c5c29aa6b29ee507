"""The staggered line in SimPy: `simpy_line.py MACHINES PIECES` prints the seconds and the end time."""

import sys
import time

import simpy
from simpy.events import ProcessGenerator


def source(env: simpy.Environment, pieces: int, out: simpy.Store) -> ProcessGenerator:
    for piece in range(pieces):
        if piece > 0:
            yield env.timeout(10)
        out.put(piece)


def machine(env: simpy.Environment, service: float, queue: simpy.Store, out: simpy.Store) -> ProcessGenerator:
    while True:
        piece = yield queue.get()
        yield env.timeout(service)
        out.put(piece)


def main(machines: int, pieces: int) -> None:
    env = simpy.Environment()
    queues = [simpy.Store(env) for _ in range(machines + 1)]
    env.process(source(env, pieces, queues[0]))
    for index in range(machines):
        env.process(machine(env, 1 + 7919 * index % 4608 / 512, queues[index], queues[index + 1]))
    start = time.perf_counter()
    env.run()
    print(f"seconds={time.perf_counter() - start} end={env.now}")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
