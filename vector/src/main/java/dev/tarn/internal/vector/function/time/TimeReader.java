package dev.tarn.internal.vector.function.time;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import java.time.ZoneId;
import java.util.List;

/** Reads timestamps of one type by a format: from the bytes where that is sure, and else as {@link TimeFormat#parse} does. For one thread. */
public final class TimeReader {
    private final TimeFormat format;
    private final FormatScanner[] scanners;
    private final Type.Timestamp type;
    private final ZoneOffsets offsets;
    private final TimeCursor cursor = new TimeCursor();
    private long ticks;

    /** @param scanners one for each spelling of the format, or none */
    TimeReader(TimeFormat format, List<FormatScanner> scanners, Type.Timestamp type, ZoneId zone) {
        this.format = format;
        this.scanners = scanners.toArray(FormatScanner[]::new);
        this.type = type;
        this.offsets = ZoneOffsets.of(type, zone);
    }

    /** Returns whether a row's first argument follows the format, and the type can hold it. */
    public boolean read(ArgumentRow in) {
        ticks = scanners.length > 0 && cursor.open(in.data(0), in.start(0), in.length(0))
                ? FormatScanner.MISMATCH
                : TimeCursor.UNSURE;
        for (int i = 0; i < scanners.length && ticks == FormatScanner.MISMATCH; i++) {
            cursor.rewind();
            ticks = scanners[i].read(cursor, type, offsets);
        }
        return ticks == TimeCursor.UNSURE ? parse(in.getString(0)) : ticks != FormatScanner.MISMATCH;
    }

    /** Returns what was read last. */
    public long ticks() {
        return ticks;
    }

    private boolean parse(String text) {
        TimeParser.Reading reading = format.parse(text);
        Long parsed = reading == null ? null : reading.toTicks(type, offsets.zone());
        ticks = parsed == null ? 0 : parsed;
        return parsed != null;
    }
}
