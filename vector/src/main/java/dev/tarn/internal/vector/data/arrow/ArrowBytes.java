package dev.tarn.internal.vector.data.arrow;

import dev.tarn.internal.vector.data.memory.Buffer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/** One growing buffer of an Arrow vector, which kernels fill as they would one of ours. */
final class ArrowBytes implements AutoCloseable {
    private final BufferAllocator allocator;
    private ArrowBuf memory;

    ArrowBytes(BufferAllocator allocator) {
        this.allocator = allocator;
        this.memory = allocator.getEmpty();
    }

    /** Returns a view of at least so many bytes, which holds until the next call. New bytes are undefined. */
    Buffer ensure(long bytes) {
        if (bytes > memory.capacity()) {
            ArrowBuf grown = allocator.buffer(Math.max(bytes, 2 * memory.capacity()));
            grown.setBytes(0, memory, 0, memory.capacity());
            memory.close();
            memory = grown;
        }
        return Buffer.view(memory, 0, memory.capacity());
    }

    ArrowBuf memory() {
        return memory;
    }

    /** Lets go of the memory, which a vector that has loaded it keeps. */
    @Override
    public void close() {
        memory.close();
    }
}
