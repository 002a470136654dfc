package dev.tarn.explorer;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.Optional;
import java.util.function.Supplier;

/** A table or a column that only some views need, or else the reason why the log has none. */
record Part<T>(Optional<T> value, Optional<String> lack) {
    /** @param named whether the user gave its name, so that its absence is a mistake */
    static <T> Part<T> find(boolean named, Supplier<T> finder) {
        try {
            return new Part<>(Optional.of(finder.get()), Optional.empty());
        } catch (TarnException e) {
            if (named || e.kind() != ErrorKind.NOT_FOUND) {
                throw e;
            }
            return new Part<>(Optional.empty(), Optional.of(String.valueOf(e.getMessage())));
        }
    }

    T get() {
        return value.orElseThrow(() -> new TarnException(ErrorKind.NOT_FOUND, lack.orElseThrow()));
    }
}
