package dev.tarn.internal.job;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.function.Supplier;

/** The optional libraries that jobs need. */
final class Libraries {
    private Libraries() {}

    static <T> T using(Supplier<T> work) {
        try {
            return work.get();
        } catch (NoClassDefFoundError e) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "Jobs need com.github.kagkarlsson:db-scheduler, com.zaxxer:HikariCP, and com.h2database:h2 or org.postgresql:postgresql on the class path.",
                    e);
        }
    }
}
