"""The line in SimPy: `simpy_line.py PIECES SERVICE...` prints the seconds and the end time."""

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


def main(pieces: int, services: list[float]) -> None:
    env = simpy.Environment()
    queues = [simpy.Store(env) for _ in range(len(services) + 1)]
    env.process(source(env, pieces, queues[0]))
    for index, service in enumerate(services):
        env.process(machine(env, service, queues[index], queues[index + 1]))
    start = time.perf_counter()
    env.run()
    print(f"seconds={time.perf_counter() - start} end={env.now}")


if __name__ == "__main__":
    main(int(sys.argv[1]), [float(service) for service in sys.argv[2:]])
