package dev.tarn.internal.storage.format.text;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.resolve.InputFile;
import dev.tarn.internal.vector.expression.cast.ValueText;

/** A line of a file, counted from 1. */
public record Place(String file, long line) {
    public Place(InputFile file, long line) {
        this(file.toString(), line);
    }

    public TarnException failure(ErrorKind kind, String problem) {
        return new TarnException(kind, this + ": " + problem);
    }

    public TarnException invalid(String problem) {
        return failure(ErrorKind.INVALID_DATA, problem);
    }

    /** Returns an error about a value; {@code problem} continues a sentence that starts with it. */
    public TarnException invalid(String column, String value, String problem) {
        return new TarnException(
                ErrorKind.INVALID_DATA,
                "%s, column %s: %s %s".formatted(this, column, ValueText.quote(value), problem));
    }

    @Override
    public String toString() {
        return file + ", line " + line;
    }
}
