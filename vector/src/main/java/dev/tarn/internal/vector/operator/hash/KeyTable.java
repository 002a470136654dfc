package dev.tarn.internal.vector.operator.hash;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct keys 0, 1, 2 … as they arrive. NULL is a value like any other here.
 *
 * <p>The rows {@code ios, web, ios, NULL} get the numbers 0, 1, 0, 2. That is all a grouping or a join needs of a hash table: each
 * aggregate keeps its state in an array by that number, and a join its first matching row. A key keeps its number for good, however
 * often the index behind it is rebuilt.
 */
public final class KeyTable {
    /*
     * The keys lie column by column, in the order of their numbers, and an index finds them. It is fitted to the keys seen
     * so far: an array if they are integers close together, a hash table of codes if they pack into 32 bits, and else a
     * hash table that compares keys. When a batch does not fit, or an array has become worthwhile, it is built again.
     */
    public static final int ABSENT = -1;

    /** An array pays up to this many codes for each key. */
    private static final int CODES_PER_KEY = 16;

    private static final int SMALL_ARRAY = 1024;
    private static final int LARGEST_ARRAY = 1 << 28;

    private final List<Type> types;
    private final Arena arena;
    private final RowStore stored;
    private @Nullable Packing packing;
    private @Nullable KeyIndex index;
    private int expectedKeys;

    public KeyTable(List<Type> types, Arena arena) {
        this.types = types;
        this.arena = arena;
        this.stored = new RowStore(types, arena);
        this.packing = Packing.empty(types);
    }

    public int size() {
        return stored.size();
    }

    /** Returns the key columns, in which a key's number is its index. */
    public List<Vector> keys() {
        return stored.vectors();
    }

    /** Announces keys before any is added, so that the index is built only once and no wider than it has to be. */
    public void expect(Batch keys) {
        packing = packing == null ? null : packing.covering(keys, false);
        expectedKeys += keys.rows();
    }

    /** Frees all but the keys. Nothing can be looked up afterwards. */
    public void dropIndex() {
        if (index != null) {
            index.close();
        }
    }

    /** Returns a way for one thread to number keys, giving new ones the next numbers. */
    public KeyLookup newAdder() {
        HashBuffers scratch = new HashBuffers();
        KeyLookup adder = (keys, numbers) -> add(keys, scratch, numbers);
        return types.size() == 1 && types.get(0).layout() == Layout.LONG
                ? new KeyRuns(adder)
                : DictionaryCodes.before(adder, types, arena);
    }

    /** Returns a way for one thread to find keys. Any number may do so at once, while none adds any. */
    public KeyLookup newFinder(Arena memory) {
        HashBuffers scratch = new HashBuffers();
        return DictionaryCodes.before((keys, numbers) -> find(keys, scratch, numbers), types, memory);
    }

    private void find(Batch keys, HashBuffers scratch, int[] numbers) {
        if (index == null) {
            Arrays.fill(numbers, 0, keys.rows(), ABSENT);
        } else {
            pack(keys, scratch);
            index.probe(keys, false, scratch, numbers);
        }
    }

    private void add(Batch keys, HashBuffers scratch, int[] numbers) {
        boolean fits = pack(keys, scratch);
        if (!fits) {
            packing = requireNonNull(packing).covering(keys, true);
        }
        long keyCount = Math.max(expectedKeys, size() + (long) (expectedKeys > 0 ? 0 : keys.rows()));
        if (index == null || !fits || (index instanceof HashIndex && suitsArray(keyCount))) {
            index = build(keyCount, scratch);
            pack(keys, scratch);
        }
        requireNonNull(index).probe(keys, true, scratch, numbers);
    }

    /** Returns false if the keys need a wider packing. */
    private boolean pack(Batch keys, HashBuffers scratch) {
        scratch.ensure(keys.rows());
        return packing == null || packing.pack(keys, scratch.words);
    }

    private boolean suitsArray(long keyCount) {
        return packing != null && packing.codes() <= Math.min(LARGEST_ARRAY, SMALL_ARRAY + CODES_PER_KEY * keyCount);
    }

    private KeyIndex build(long keyCount, HashBuffers scratch) {
        dropIndex();
        // Announced keys may repeat, so a hash table grows as they come.
        KeyIndex built = suitsArray(keyCount)
                ? new ArrayIndex(requireNonNull(packing).codes(), stored, arena)
                : new HashIndex(packing != null, size(), stored, arena);
        for (int first = 0; first < size(); first += Batch.MAX_ROWS) {
            Cancellation.check();
            Batch keys = stored.batchAt(first);
            pack(keys, scratch);
            built.enter(keys, first, scratch);
        }
        return built;
    }
}
