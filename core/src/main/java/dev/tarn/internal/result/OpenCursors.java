package dev.tarn.internal.result;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The statements that still hold something, so that whatever they run under can end them. Thread-safe. */
public final class OpenCursors {
    private final Set<Cursor> cursors = new LinkedHashSet<>();
    private final String closedMessage;
    private boolean closed;

    public OpenCursors(String closedMessage) {
        this.closedMessage = closedMessage;
    }

    public synchronized void add(Cursor cursor) {
        if (closed) {
            throw new TarnException(ErrorKind.MISUSE, closedMessage);
        }
        cursors.add(cursor);
    }

    public synchronized void remove(Cursor cursor) {
        cursors.remove(cursor);
    }

    /** Returns them oldest first. */
    public synchronized List<Cursor> list() {
        return List.copyOf(cursors);
    }

    /** Refuses new statements, and waits until the present ones have ended. */
    public void close() {
        synchronized (this) {
            closed = true;
        }
        List<Cursor> open = list();
        open.forEach(Cursor::cancel);
        open.forEach(Cursor::abort);
    }
}
