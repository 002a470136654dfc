package dev.tarn.internal.vector.operator.group;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.operator.hash.KeyLookup;
import dev.tarn.internal.vector.runtime.pipeline.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Merges a few tasks' tables without making a new one. Each in turn, largest first, takes over the groups that it shares
 * with those after it. That costs a lookup per group and pair of tables, so many tables are better merged by partition.
 */
final class InPlaceMerge {
    static final int MOST_TABLES = 4;

    private final List<Member> members;
    private final Arena arena;
    private final Iterator<Pair> pairs;

    /** @param takenOver a byte for each group, set once an earlier table has it */
    private record Member(GroupTable table, Buffer takenOver) {
        boolean has(int group) {
            return takenOver.byteAt(group) == 0;
        }
    }

    private record Pair(Member from, Member into) {}

    InPlaceMerge(List<GroupTable> tables, Arena arena) {
        this.arena = arena;
        this.members = tables.stream()
                .sorted(Comparator.comparingInt(GroupTable::size).reversed())
                .map(table -> new Member(table, zeros(table.size(), arena)))
                .toList();
        List<Pair> all = new ArrayList<>();
        for (int into = 0; into < members.size(); into++) {
            for (Member from : members.subList(into + 1, members.size())) {
                all.add(new Pair(from, members.get(into)));
            }
        }
        this.pairs = all.iterator();
    }

    static boolean suits(List<GroupTable> tables) {
        return tables.size() <= MOST_TABLES && tables.get(0).calls().stream().allMatch(GroupedCall::keepsGroupsApart);
    }

    private static Buffer zeros(int count, Arena arena) {
        Buffer bytes = arena.newBuffer();
        bytes.ensure(count);
        bytes.fill(0, count, (byte) 0);
        return bytes;
    }

    /** A round is one pair of tables. A table has each key once, so threads that share out its groups never meet. */
    List<BooleanSupplier> nextRound() {
        if (!pairs.hasNext()) {
            members.forEach(member -> member.table().dropIndex());
            return List.of();
        }
        Pair pair = pairs.next();
        AtomicInteger next = new AtomicInteger();
        return Stream.<BooleanSupplier>generate(() -> new Handover(pair, next)::step)
                .limit(members.size())
                .toList();
    }

    /** One thread's part in a round. */
    private final class Handover {
        private final Pair pair;
        private final AtomicInteger next;
        private final Arena memory = arena.newChild();
        private final KeyLookup finder;
        private final int[] offered = new int[Batch.MAX_ROWS];
        private final int[] found = new int[Batch.MAX_ROWS];

        Handover(Pair pair, AtomicInteger next) {
            this.pair = pair;
            this.next = next;
            this.finder = pair.into().table().newFinder(memory);
        }

        boolean step() {
            GroupTable from = pair.from().table();
            int first = next.getAndAdd(Batch.MAX_ROWS);
            if (first >= from.size()) {
                memory.close();
                return true;
            }
            int count =
                    GroupTable.choose(first, Math.min(from.size(), first + Batch.MAX_ROWS), pair.from()::has, offered);
            if (count > 0) {
                finder.lookUp(from.keysOf(offered, count), found);
                pair.into().table().mergeInto(found, from, offered, keepFound(count));
            }
            return false;
        }

        private int keepFound(int count) {
            int shared = 0;
            for (int i = 0; i < count; i++) {
                int isShared = ~found[i] >>> 31;
                pair.from().takenOver().putByteAt(offered[i], (byte) isShared);
                offered[shared] = offered[i];
                found[shared] = found[i];
                shared += isShared;
            }
            return shared;
        }
    }

    /** Returns the groups after the last round. Each table is cut into a part for each thread. */
    Source.Readers groups() {
        int shares = members.size();
        return Source.Readers.ofParts(shares * shares, (part, memory) -> {
            Member member = members.get(part / shares);
            long size = member.table().size();
            int share = part % shares;
            return member.table()
                    .results((int) (size * share / shares), (int) (size * (share + 1) / shares), member::has, memory);
        });
    }
}
