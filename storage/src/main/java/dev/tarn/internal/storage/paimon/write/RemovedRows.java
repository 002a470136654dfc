package dev.tarn.internal.storage.paimon.write;

import dev.tarn.internal.storage.paimon.table.AddressedTable;
import dev.tarn.internal.storage.paimon.table.AddressedTable.AddressedFile;
import dev.tarn.internal.vector.data.memory.Arena;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.roaringbitmap.RoaringBitmap;

/** The rows that a statement takes out of a log table, as a bitmap for each file. Thread-safe. */
final class RemovedRows {
    private final AddressedTable table;
    private final Arena arena;
    private final NavigableMap<Long, OfFile> byFirstAddress = new TreeMap<>();

    private static final class OfFile {
        final AddressedFile file;
        final RoaringBitmap positions = new RoaringBitmap();
        long reserved;

        OfFile(AddressedFile file) {
            this.file = file;
        }

        boolean holds(long address) {
            return address >= file.firstAddress() && address < file.firstAddress() + file.rowCount();
        }
    }

    RemovedRows(AddressedTable table, Arena arena) {
        this.table = table;
        this.arena = arena;
    }

    /** Takes the first {@code count} addresses, which it sorts. Returns false if one has come before. */
    boolean add(long[] addresses, int count) {
        Arrays.sort(addresses, 0, count);
        for (int next = 0; next < count; ) {
            OfFile rows = fileAt(addresses[next]);
            synchronized (rows) {
                do {
                    if (!rows.positions.checkedAdd((int) (addresses[next++] - rows.file.firstAddress()))) {
                        return false;
                    }
                } while (next < count && rows.holds(addresses[next]));
                long growth = Math.max(0, rows.positions.getLongSizeInBytes() - rows.reserved);
                arena.reserveHeap(growth);
                rows.reserved += growth;
            }
        }
        return true;
    }

    private synchronized OfFile fileAt(long address) {
        AddressedFile file = table.fileAt(address);
        return byFirstAddress.computeIfAbsent(file.firstAddress(), first -> new OfFile(file));
    }

    synchronized void forEach(BiConsumer<AddressedFile, RoaringBitmap> action) {
        byFirstAddress.values().forEach(rows -> action.accept(rows.file, rows.positions));
    }
}
