package dev.tarn.internal.storage.format.parquet.meta;

import java.io.ByteArrayInputStream;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** Parses the rarer of Parquet's structures with its generated classes. The library's own entry points would allocate whatever length a file claims. */
public final class Thrift {
    /** Roughly how much larger parsed structures are than their bytes. */
    public static final int EXPANSION = 16;

    private Thrift() {}

    /** Fills a structure from an offset, and returns where it ends. */
    static int parse(byte[] bytes, int offset, TBase<?, ?> into) {
        ByteArrayInputStream input = new ByteArrayInputStream(bytes, offset, bytes.length - offset);
        try {
            into.read(new TCompactProtocol(new TIOStreamTransport(input), bytes.length, bytes.length));
        } catch (TException | RuntimeException | StackOverflowError e) {
            throw new Damage("its " + into.getClass().getSimpleName() + " cannot be parsed", e);
        }
        return bytes.length - input.available();
    }
}
