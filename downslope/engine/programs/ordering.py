"""Rearranges code that has no loops, so that it passes over less memory."""

from collections.abc import Collection, Mapping, Sequence

from downslope.engine.programs.listing import Instruction, Slot


def reached_from(sources: Collection[Slot], code: Sequence[Instruction]) -> set[Slot]:
    """The slots that depend on `sources`, however often the code is run."""
    reached = set(sources)
    while True:
        count = len(reached)
        for _, target, inputs in code:
            if not reached.isdisjoint(inputs):
                reached.add(target)
        if len(reached) == count:
            return reached


def last_uses(code: Sequence[Instruction]) -> dict[Slot, int]:
    return {slot: index for index, each in enumerate(code) for slot in each.inputs}


def depth_first(code: Sequence[Instruction]) -> list[Instruction]:
    """Each value is made just before it is needed, and so is still in the processor's cache.

    The copies into the variables stay at the end.
    """
    copies = [each for each in code if each.operation == "copy"]
    unmade = {each.target: each for each in code if each.operation != "copy"}
    ordered = []
    waiting = [each.inputs[0] for each in reversed(copies)]
    while waiting:
        instruction = unmade.get(waiting[-1])
        if instruction is None:
            waiting.pop()
        elif missing := [slot for slot in instruction.inputs if slot in unmade]:
            waiting.append(missing[0])
        else:
            ordered.append(unmade.pop(instruction.target))
    return ordered + copies


def redirected(code: Sequence[Instruction], targets: Mapping[Slot, Slot]) -> list[Instruction]:
    """Some results go to other slots. What is read stays the same."""
    return [each._replace(target=targets.get(each.target, each.target)) for each in code]


def without_copies(code: Sequence[Instruction]) -> list[Instruction]:
    """A new value goes straight into its variable, if the old one is not read after it is made."""
    made_at = {each.target: index for index, each in enumerate(code) if each.operation != "copy"}
    last_use = last_uses(code)
    homes: dict[Slot, Slot] = {}
    for operation, variable, (value, *_) in code:
        if operation == "copy" and value in made_at and last_use.get(variable, 0) <= made_at[value]:
            homes.setdefault(value, variable)
    moved = [
        each._replace(inputs=tuple(homes.get(slot, slot) for slot in each.inputs))
        for each in redirected(code, homes)
    ]
    return [each for each in moved if each != ("copy", each.target, (each.target,))]
