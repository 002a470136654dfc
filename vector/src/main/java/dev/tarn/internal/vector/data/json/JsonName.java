package dev.tarn.internal.vector.data.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.internal.vector.data.memory.Buffer;

/** The name of a member, made ready to be compared with UTF-8 a word at a time. */
public final class JsonName {
    private final String text;
    private final int length;

    /** The last word is never full, and may be empty. */
    private final long[] words;

    public JsonName(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        this.text = text;
        this.length = bytes.length;
        this.words = new long[length / Long.BYTES + 1];
        for (int i = 0; i < length; i++) {
            words[i / Long.BYTES] |= (bytes[i] & 0xFFL) << (i % Long.BYTES * Byte.SIZE);
        }
    }

    public boolean matches(Buffer data, long start, int bytes) {
        if (bytes != length) {
            return false;
        }
        int last = words.length - 1;
        for (int i = 0; i < last; i++) {
            if (data.longAt(start + (long) i * Long.BYTES) != words[i]) {
                return false;
            }
        }
        return data.bytesAt(start + (long) last * Long.BYTES, length % Long.BYTES) == words[last];
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof JsonName that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
