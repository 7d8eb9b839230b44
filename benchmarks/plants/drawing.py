"""Which of a project's possible plants are used."""

import random
from collections import Counter

from benchmarks.plants.planters import plants_in

PER_PROJECT, PER_FILE, PER_KIND = 16, 8, 6


def drawn(project, seed):
    """A repeatable draw, in which each kind gets a turn before any gets a second."""
    plants = sorted(
        plants_in(project),
        key=lambda plant: random.Random(f"{seed} {plant.kind} {plant.path} {plant.line}").random(),
    )
    chosen, files, kinds = [], Counter(), Counter()
    for turn in range(PER_KIND):
        for plant in plants:
            if kinds[plant.kind] == turn and files[plant.path] < PER_FILE and plant not in chosen:
                chosen.append(plant)
                files[plant.path] += 1
                kinds[plant.kind] += 1
    return sorted(chosen[:PER_PROJECT], key=lambda plant: (plant.path, plant.line, plant.kind))
