package dev.tarn.internal.vector.data.variant;

import static dev.tarn.internal.vector.data.variant.VariantEncoding.damaged;
import static dev.tarn.internal.vector.data.variant.VariantEncoding.unsigned;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.memory.PerValue;
import java.util.Arrays;

/** The dictionary of the keys of one VARIANT value. A key's offsets are checked when it is asked for. */
public final class VariantMetadata {
    private byte[] bytes = {};
    private int width;
    private int count;
    private int keys;
    private int size;

    /** Turns to the metadata that the first {@code length} bytes of an array begin with. */
    void wrap(byte[] array, int length) {
        if (length == 0) {
            throw damaged("it has no metadata");
        }
        int version = array[0] & 0x0F;
        if (version != VariantEncoding.VERSION) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED, "A VARIANT value has version " + version + ". Only version 1 can be read.");
        }
        bytes = array;
        width = ((array[0] >> 6) & 3) + 1;
        long entries = 1 + width <= length ? unsigned(array, 1, width) : length;
        long first = 1 + (entries + 2) * width;
        long end = first <= length ? first + unsigned(array, (int) first - width, width) : first;
        if (end > length) {
            throw damaged("its metadata is cut short");
        }
        count = (int) entries;
        keys = (int) first;
        size = (int) end;
    }

    /** Returns the array that begins with the metadata, for reading only. */
    public byte[] bytes() {
        return bytes;
    }

    /** Returns how many bytes the metadata has. */
    public int size() {
        return size;
    }

    public int count() {
        return count;
    }

    /** Returns where a key begins in {@link #bytes}. */
    public int start(int id) {
        return offset(id);
    }

    public int length(int id) {
        int length = offset(id + 1) - offset(id);
        if (length < 0) {
            throw damaged("a key ends before it begins");
        }
        return length;
    }

    /** Compares a key of the dictionary with another, as unsigned bytes. */
    @PerValue
    public int compare(int id, byte[] key) {
        int start = start(id);
        int length = length(id);
        if (length > 0 && key.length > 0 && bytes[start] != key[0]) {
            return Byte.compareUnsigned(bytes[start], key[0]);
        }
        return Arrays.compareUnsigned(bytes, start, start + length, key, 0, key.length);
    }

    private int offset(int index) {
        long offset = keys + unsigned(bytes, 1 + (index + 1) * width, width);
        if (offset > size) {
            throw damaged("a key lies outside its metadata");
        }
        return (int) offset;
    }
}
