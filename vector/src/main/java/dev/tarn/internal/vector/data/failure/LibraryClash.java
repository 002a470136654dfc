package dev.tarn.internal.vector.data.failure;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.security.CodeSource;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Words the failures that come of a host's own, older copy of a library, which is ahead of ours on the class path. */
public final class LibraryClash {
    private LibraryClash() {}

    /** Fails unless the class that the JVM finds by a name has a method that the version we need has. */
    public static void check(String library, String className, String method) {
        try {
            Class<?> found = Class.forName(className, false, LibraryClash.class.getClassLoader());
            if (Arrays.stream(found.getDeclaredMethods())
                    .noneMatch(each -> each.getName().equals(method))) {
                CodeSource source = found.getProtectionDomain().getCodeSource();
                throw clash(
                        "Tarn needs %s, but the class path has an older one first%s."
                                .formatted(library, source == null ? "" : ", in " + source.getLocation()),
                        null);
            }
        } catch (ClassNotFoundException e) {
            throw clash("Tarn needs %s, but the class path has no %s.".formatted(library, className), e);
        }
    }

    /** Returns something if a class lacks a member that it had when Tarn was compiled. */
    static Optional<TarnException> explain(Throwable failure) {
        return failure instanceof IncompatibleClassChangeError
                ? Optional.of(clash(
                        "The class path has another version of a library than Tarn needs: %s.".formatted(failure),
                        failure))
                : Optional.empty();
    }

    private static TarnException clash(String cause, @Nullable Throwable failure) {
        return new TarnException(
                ErrorKind.UNSUPPORTED,
                cause
                        + " Put Tarn's version first or, for any library but Paimon, use the jar of tarn-core with the classifier 'relocated'.",
                failure);
    }
}
