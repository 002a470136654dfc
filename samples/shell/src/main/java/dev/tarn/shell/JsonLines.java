package dev.tarn.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.Ingest;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Appends the lines of a stream to an ingest. Lines are split as bytes, so that a bad one is known by its number and can be kept as it was. */
final class JsonLines {
    private static final int LONGEST_LINE = 64 << 20;
    private static final Set<ErrorKind> OF_ONE_ROW =
            Set.of(ErrorKind.INVALID_DATA, ErrorKind.CONSTRAINT, ErrorKind.OUT_OF_RANGE);

    private final Ingest ingest;
    private final @Nullable String source;
    private final @Nullable Path rejects;
    private final long committedLines;
    private final CharsetDecoder decoder = UTF_8.newDecoder();
    private final AtomicLong replayed = new AtomicLong();
    private final AtomicLong rejected = new AtomicLong();
    private volatile String firstRejected = "";
    private long number;

    JsonLines(Ingest ingest, @Nullable String source, @Nullable Path rejects) {
        this.ingest = ingest;
        this.source = source;
        this.rejects = rejects;
        this.committedLines = source == null ? 0 : ingest.position(source);
    }

    void pump(InputStream in) {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        byte[] buffer = new byte[64 << 10];
        try {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                int start = 0;
                for (int at = 0; at < count; at++) {
                    if (buffer[at] == '\n') {
                        line.write(buffer, start, at - start);
                        take(line);
                        start = at + 1;
                    }
                }
                line.write(buffer, start, count - start);
                if (line.size() > LONGEST_LINE) {
                    throw new TarnException(
                            ErrorKind.LIMIT_EXCEEDED, "Line %d is past the limit of 64 MiB.".formatted(number + 1));
                }
            }
            if (line.size() > 0) {
                take(line);
            }
        } catch (IOException e) {
            throw new TarnException(ErrorKind.IO, "Stopped after line %d: %s".formatted(number, e), e);
        }
    }

    private void take(ByteArrayOutputStream line) throws IOException {
        byte[] bytes = line.toByteArray();
        line.reset();
        if (++number <= committedLines) {
            replayed.incrementAndGet();
            return;
        }
        try {
            String text = decoder.decode(ByteBuffer.wrap(bytes)).toString();
            append(text.startsWith(ScriptFile.BYTE_ORDER_MARK) ? text.substring(1) : text);
        } catch (CharacterCodingException e) {
            reject(
                    bytes,
                    new TarnException(
                            ErrorKind.INVALID_DATA,
                            "The bytes are not UTF-8 text. Unzip the input, or convert it with iconv.",
                            e));
        } catch (TarnException e) {
            if (!OF_ONE_ROW.contains(e.kind()) || ingest.status().hasFailed()) {
                throw e;
            }
            reject(bytes, e);
        }
    }

    private void append(String object) {
        if (object.isBlank()) {
            return;
        }
        if (source == null) {
            ingest.appendJson(object);
        } else {
            ingest.appendJsonAt(source, number - 1, object);
        }
    }

    private void reject(byte[] line, TarnException cause) throws IOException {
        if (rejects == null) {
            throw new TarnException(
                    cause.kind(),
                    "Line %d: %s%nThe lines before it were written. To go on past bad lines, give --rejects FILE."
                            .formatted(number, cause.getMessage()),
                    cause);
        }
        byte[] ended = Arrays.copyOf(line, line.length + 1);
        ended[line.length] = '\n';
        // Synced, since the next checkpoint moves the position past this line.
        Files.write(rejects, ended, StandardOpenOption.CREATE, StandardOpenOption.APPEND, StandardOpenOption.DSYNC);
        if (rejected.incrementAndGet() == 1) {
            firstRejected = "Line %d: %s".formatted(number, cause.getMessage());
        }
    }

    /** Returns a line for each kind of line that was left out. */
    String summary() {
        return (replayed.get() == 0 ? "" : "%nLines passed over as written before: %d".formatted(replayed.get()))
                + (rejected.get() == 0
                        ? ""
                        : "%nLines set aside in %s: %d. %s".formatted(rejects, rejected.get(), firstRejected));
    }
}
