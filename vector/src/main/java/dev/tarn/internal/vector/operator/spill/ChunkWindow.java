package dev.tarn.internal.vector.operator.spill;

import dev.tarn.internal.vector.data.memory.Buffer;
import java.nio.ByteBuffer;

/** Passes a chunk's bytes through a buffer that may be smaller, so that one very large row takes no more heap than another. */
final class ChunkWindow {
    /** For a window that holds the whole chunk. */
    static final Transfer NONE = (window, position) -> {
        throw new IllegalStateException("a chunk is larger than it said");
    };

    /** Moves some bytes between a window and a position in the chunk, and returns how many. */
    @FunctionalInterface
    interface Transfer {
        int move(ByteBuffer window, long position);
    }

    private ChunkWindow() {}

    static final class Writer {
        private final Transfer transfer;
        private final ByteBuffer window;
        private long position;

        Writer(ByteBuffer window, Transfer transfer) {
            this.transfer = transfer;
            this.window = window;
        }

        void writeInt(int value) {
            if (window.remaining() < Integer.BYTES) {
                flush();
            }
            window.putInt(value);
        }

        void write(Buffer from, long start, long end) {
            for (long at = start; at < end; ) {
                if (!window.hasRemaining()) {
                    flush();
                }
                int count = (int) Math.min(window.remaining(), end - at);
                from.read(at, window.array(), window.arrayOffset() + window.position(), count);
                window.position(window.position() + count);
                at += count;
            }
        }

        void flush() {
            window.flip();
            while (window.hasRemaining()) {
                position += transfer.move(window, position);
            }
            window.clear();
        }
    }

    static final class Reader {
        private final Transfer transfer;
        private final ByteBuffer window;
        private long position;

        /** Begins with what remains in the window. */
        Reader(ByteBuffer window, Transfer transfer) {
            this.transfer = transfer;
            this.window = window;
        }

        int readInt() {
            while (window.remaining() < Integer.BYTES) {
                fill();
            }
            return window.getInt();
        }

        /** Fills the start of a buffer. */
        void read(Buffer into, long length) {
            for (long at = 0; at < length; ) {
                if (!window.hasRemaining()) {
                    fill();
                }
                int count = (int) Math.min(window.remaining(), length - at);
                into.write(at, window.array(), window.arrayOffset() + window.position(), count);
                window.position(window.position() + count);
                at += count;
            }
        }

        private void fill() {
            position += transfer.move(window.compact(), position);
            window.flip();
        }
    }
}
