package dev.tarn.internal.cache;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;

/** Seeded bytes that record how they are read, and can be made to fail. */
final class FakeSource implements ByteSource {
    final List<ByteRange> fetches = new CopyOnWriteArrayList<>();
    volatile boolean broken;
    volatile boolean remote;
    private final UUID identity = UUID.randomUUID();
    private final byte[] bytes;

    FakeSource(int size) {
        bytes = new byte[size];
        new Random(size).nextBytes(bytes);
    }

    byte[] expected(ByteRange range) {
        return Arrays.copyOfRange(bytes, (int) range.offset(), (int) range.end());
    }

    ByteRange whole() {
        return new ByteRange(0, bytes.length);
    }

    ByteRange randomRange(Random random, int longest) {
        int offset = random.nextInt(bytes.length + 1);
        return new ByteRange(offset, Math.min(bytes.length - offset, random.nextInt(longest)));
    }

    @Override
    public Object identity() {
        return identity;
    }

    @Override
    public boolean isRemote() {
        return remote;
    }

    @Override
    public String name() {
        return "fake";
    }

    @Override
    public long size() {
        return bytes.length;
    }

    @Override
    public void read(long position, byte[] into, int at, int length) throws IOException {
        if (broken) {
            throw new IOException("the source is broken");
        }
        fetches.add(new ByteRange(position, length));
        System.arraycopy(bytes, (int) position, into, at, length);
    }
}
