package dev.tarn.internal.storage.io;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.io.IOException;

/** Reads and writes what Tarn stores beyond Paimon's format: JSON objects with a member {@code version}. */
public final class VersionedJson {
    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private VersionedJson() {}

    /** Takes a record or a map, and writes it on one line. */
    public static String write(Object contents) {
        try {
            return JSON.writeValueAsString(contents);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** Refuses any other version. {@code what} names the contents in a message, as in "The view in x". */
    public static <T> T read(String json, int version, Class<T> type, String what) throws IOException {
        int found = JSON.readTree(json).path("version").asInt(version);
        if (found != version) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "%s has format version %d, and this Tarn reads version %d. Upgrade Tarn."
                            .formatted(what, found, version));
        }
        return JSON.readValue(json, type);
    }
}
