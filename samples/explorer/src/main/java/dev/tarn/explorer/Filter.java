package dev.tarn.explorer;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A value that a column must have. It travels as a JSON pair, which tells NULL from {@code "NULL"} and from {@code ""}. */
record Filter(String column, @Nullable String value) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String EXPECTED = "A filter must be a column and a value, such as [\"level\",\"ERROR\"].";

    static Filter parse(String text) {
        try {
            String[] pair = JSON.readValue(text, String[].class);
            if (pair == null || pair.length != 2 || pair[0] == null) {
                throw new TarnException(ErrorKind.INVALID_DATA, EXPECTED);
            }
            return new Filter(pair[0], pair[1]);
        } catch (IOException e) {
            throw new TarnException(ErrorKind.INVALID_DATA, EXPECTED, e);
        }
    }
}
