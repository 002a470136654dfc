package dev.tarn.internal.storage.io.remote;

import java.io.ByteArrayInputStream;
import java.io.InputStream;

/** The bytes of an upload, which can be read again for each attempt. */
public interface Payload {
    long size();

    /** Returns some of the bytes. The stream holds nothing that needs closing. */
    InputStream open(long offset, long length);

    default InputStream open() {
        return open(0, size());
    }

    static Payload of(byte[] bytes) {
        return new Payload() {
            @Override
            public long size() {
                return bytes.length;
            }

            @Override
            public InputStream open(long offset, long length) {
                return new ByteArrayInputStream(bytes, (int) offset, (int) length);
            }
        };
    }
}
