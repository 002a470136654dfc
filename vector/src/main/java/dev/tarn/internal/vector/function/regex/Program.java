package dev.tarn.internal.vector.function.regex;

import dev.tarn.internal.vector.function.regex.Instruction.Assert;
import dev.tarn.internal.vector.function.regex.Instruction.Consume;
import dev.tarn.internal.vector.function.regex.Instruction.Save;
import dev.tarn.internal.vector.function.regex.Instruction.Split;
import dev.tarn.internal.vector.function.regex.Instruction.Stop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/** A compiled regular expression. */
record Program(List<Instruction> instructions, int start) {
    Instruction at(int index) {
        return instructions.get(index);
    }

    int size() {
        return instructions.size();
    }

    /** Returns the conditions that any instruction asks about. */
    int conditions() {
        int all = 0;
        for (Instruction instruction : instructions) {
            all |= instruction instanceof Assert check ? check.conditions() : 0;
        }
        return all;
    }

    /** Returns whether a match can begin only where the text does. */
    boolean isAnchored() {
        return frontier(start, Assert.BEGIN_TEXT).isEmpty();
    }

    List<Integer> successors(int index) {
        Instruction instruction = at(index);
        if (instruction instanceof Consume consume) {
            return List.of(consume.next());
        }
        if (instruction instanceof Split split) {
            return List.of(split.first(), split.second());
        }
        if (instruction instanceof Save save) {
            return List.of(save.next());
        }
        return instruction instanceof Assert check ? List.of(check.next()) : List.of();
    }

    /** Returns the instructions that consume or match next, if all conditions hold but the {@code unmet} ones. */
    List<Instruction> frontier(int from, int unmet) {
        List<Instruction> found = new ArrayList<>();
        BitSet seen = new BitSet();
        Deque<Integer> pending = new ArrayDeque<>(List.of(from));
        while (!pending.isEmpty()) {
            int index = pending.pop();
            Instruction instruction = at(index);
            if (seen.get(index) || (instruction instanceof Assert check && (check.conditions() & unmet) != 0)) {
                continue;
            }
            seen.set(index);
            if (instruction instanceof Consume || instruction == Stop.MATCH) {
                found.add(instruction);
            } else {
                pending.addAll(successors(index));
            }
        }
        return found;
    }
}
