package dev.tarn.internal.storage.format.parquet.encoding;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import net.jpountz.xxhash.XXHash64;
import net.jpountz.xxhash.XXHashFactory;

/** Parquet's bloom filter. A hash's high half picks a block of eight words, and its low half one bit in each of them. */
public final class SplitBlockBloomFilter {
    private static final int[] SALTS = {
        0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31
    };
    private static final int BLOCK_BYTES = SALTS.length * Integer.BYTES;
    /** parquet-java reads no larger filter. */
    private static final int MOST_BYTES = 128 << 20;

    private static final XXHash64 HASH = XXHashFactory.safeInstance().hash64();

    private final IntBuffer words;

    /** Views whole blocks as a filter. One block alone answers as the filter that it is part of would. */
    public SplitBlockBloomFilter(byte[] blocks) {
        this.words = ByteBuffer.wrap(blocks).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    }

    /** Returns the size, a power of two, at which so many values give at most a share of false matches. */
    public static int bytesFor(long values, double falseMatches) {
        if (!(falseMatches > 0 && falseMatches < 1)) {
            throw new IllegalArgumentException(
                    "A bloom filter's share of false matches must be between 0 and 1, not " + falseMatches);
        }
        double bytes = -values / Math.log1p(-Math.pow(falseMatches, 1.0 / SALTS.length));
        int least = (int) Math.max(BLOCK_BYTES, Math.min(MOST_BYTES, Math.ceil(bytes)));
        return Integer.highestOneBit(least - 1) << 1;
    }

    /** Hashes a value in its plain encoding, without a length. */
    public static long hash(byte[] plain) {
        return HASH.hash(plain, 0, plain.length, 0);
    }

    public static long blockOf(long hash, long blocks) {
        return ((hash >>> Integer.SIZE) * blocks) >>> Integer.SIZE;
    }

    public void add(long hash) {
        int first = firstWord(hash);
        for (int word = 0; word < SALTS.length; word++) {
            words.put(first + word, words.get(first + word) | bit(hash, word));
        }
    }

    public boolean mightContain(long hash) {
        int first = firstWord(hash);
        for (int word = 0; word < SALTS.length; word++) {
            if ((words.get(first + word) & bit(hash, word)) == 0) {
                return false;
            }
        }
        return true;
    }

    private int firstWord(long hash) {
        return SALTS.length * (int) blockOf(hash, words.capacity() / SALTS.length);
    }

    private static int bit(long hash, int word) {
        return 1 << (((int) hash * SALTS[word]) >>> 27);
    }
}
