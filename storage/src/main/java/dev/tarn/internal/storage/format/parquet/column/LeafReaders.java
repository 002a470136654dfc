package dev.tarn.internal.storage.format.parquet.column;

import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.page.Decoding;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the leaves of one nested column, a batch at a time.
 *
 * <p>A leaf keeps its page and its dictionary from one batch to the next. A shredded VARIANT may have a thousand leaves, whose pages
 * together outgrow the memory limit. So while memory is short, a wide column frees a leaf's pages as soon as the batch has its values,
 * and decodes them again for the next. That is slower, but takes only the memory of a batch and one leaf.
 */
public final class LeafReaders {
    /** Up to so many leaves keep their pages in any case, in buffers that are reused from file to file. */
    public static final int FEW = 16;

    /** Memory is short when statements hold this share of the limit. Operators spill only later. */
    private static final double SHORT_FROM = 0.5;

    /** A column may always keep one part in so many of the limit. */
    private static final int OWN_SHARE = 64;

    private final Decoding decoding;
    private final LeafReader.Block block;
    private final List<Member> members = new ArrayList<>();

    /** What the leaves held when each last finished a batch. */
    private long keptBytes;

    private static final class Member {
        final LeafReader reader;

        /** What holds its pages, while it is open. */
        @Nullable
        Decoding pages;

        long keptBytes;
        boolean started;
        boolean done;

        Member(LeafReader reader) {
            this.reader = reader;
        }
    }

    LeafReaders(Decoding decoding) {
        this.decoding = decoding;
        this.block = new LeafReader.Block(decoding.arena());
    }

    void add(Chunk chunk, Conversion conversion, int slot, Vector into) {
        Buffer levels = decoding.scratch().borrowBuffer();
        members.add(new Member(new LeafReader(chunk, conversion, slot, into, levels, block)));
    }

    int size() {
        return members.size();
    }

    LeafReader get(int index) {
        return members.get(index).reader;
    }

    void startBatch() {
        for (Member member : members) {
            member.started = false;
            member.done = false;
        }
    }

    /** Reads on, and returns false while it waits. */
    boolean read(Rows rows) {
        boolean complete = true;
        for (Member member : members) {
            if (!member.done && !read(member, rows)) {
                complete = false;
                // Each leaf that waits holds the bytes that it has asked for.
                if (isWide() && isMemoryShort()) {
                    break;
                }
            }
        }
        return complete;
    }

    private boolean read(Member member, Rows rows) {
        if (member.pages == null) {
            member.pages = isWide() ? decoding.newChild() : decoding;
            member.reader.open(member.pages);
        }
        if (!member.started) {
            member.reader.startBatch();
            member.started = true;
        }
        member.done = member.reader.read(rows);
        if (member.done && isWide()) {
            keepOrFree(member, member.pages.arena());
        }
        return member.done;
    }

    private void keepOrFree(Member member, Arena pages) {
        keptBytes -= member.keptBytes;
        member.keptBytes = pages.reservedBytes();
        if (keptBytes + member.keptBytes > pages.budget().limit() / OWN_SHARE && isMemoryShort()) {
            pages.close();
            member.pages = null;
            member.keptBytes = 0;
        }
        keptBytes += member.keptBytes;
    }

    private boolean isWide() {
        return members.size() > FEW;
    }

    private boolean isMemoryShort() {
        return decoding.arena().budget().wouldPass(SHORT_FROM, 0);
    }
}
