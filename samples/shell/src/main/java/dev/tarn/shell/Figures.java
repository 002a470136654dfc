package dev.tarn.shell;

import dev.tarn.Profile;
import java.time.Duration;
import java.util.Locale;

/** Counts, sizes and times for people to read. */
final class Figures {
    private Figures() {}

    static String rows(long count) {
        return String.format(Locale.ROOT, "%,d %s", count, count == 1 ? "row" : "rows");
    }

    static String bytes(long count) {
        return count < 1 << 20
                ? String.format(Locale.ROOT, "%.1f KiB", count / 1024.0)
                : String.format(Locale.ROOT, "%,.1f MiB", count / 1024.0 / 1024);
    }

    static String time(Duration time) {
        return time.toMillis() < 1000
                ? time.toMillis() + " ms"
                : String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0);
    }

    static long bytesRead(Profile.Scan scan) {
        return scan.bytesFromMemory() + scan.bytesFromDisk() + scan.bytesFromSource();
    }
}
