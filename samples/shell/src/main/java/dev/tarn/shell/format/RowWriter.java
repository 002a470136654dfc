package dev.tarn.shell.format;

import dev.tarn.Row;
import java.io.IOException;

/** Writes one result. */
interface RowWriter {
    void write(Row row) throws IOException;

    /** Writes whatever was held back. */
    default void finish() throws IOException {}
}
