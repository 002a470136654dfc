package dev.tarn.internal.storage.text;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.fs.FileFailures;
import dev.tarn.internal.vector.failure.Failures;
import dev.tarn.internal.vector.failure.Limits;
import dev.tarn.internal.vector.memory.ByteSizes;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** A file's text, unzipped and without its byte order mark, and checked on its way to a parser that would collect a row of any size. */
public class TextInput extends Reader {
    private static final char BYTE_ORDER_MARK = '\uFEFF';
    private static final String GZIP_MAGIC = "1f8b";
    private static final Set<String> UTF_16_MARKS = Set.of("feff", "fffe");
    private static final int BUFFER_BYTES = 16 << 10;

    /** Stands for invalid bytes, so that their line is known. Valid text has it only as the second half of a pair. */
    private static final char INVALID = Character.MAX_LOW_SURROGATE;

    private final Path file;
    private final Charset encoding;
    private final Reader text;
    private long bytes;
    private long line = 1;
    private long rowLine = 1;
    private long rowStart;
    private boolean rowsAreLines = true;
    private char previous;

    public TextInput(Path file, Charset encoding) throws IOException {
        this.file = file;
        InputStream in = new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES);
        try {
            InputStream plain = unzipped(in);
            this.encoding = encoding.equals(StandardCharsets.UTF_8) && UTF_16_MARKS.contains(peek(plain))
                    ? StandardCharsets.UTF_16
                    : encoding;
            CharsetDecoder decoder = this.encoding
                    .newDecoder()
                    .onMalformedInput(CodingErrorAction.REPLACE)
                    .onUnmappableCharacter(CodingErrorAction.REPLACE)
                    .replaceWith(String.valueOf(INVALID));
            text = withoutMark(new InputStreamReader(plain, decoder));
        } catch (IOException | RuntimeException e) {
            in.close();
            throw e;
        }
    }

    private static InputStream unzipped(InputStream in) throws IOException {
        return peek(in).equals(GZIP_MAGIC) ? new BufferedInputStream(new GZIPInputStream(in, BUFFER_BYTES)) : in;
    }

    /** Returns the first two bytes in hexadecimal, and leaves them to be read. */
    private static String peek(InputStream in) throws IOException {
        in.mark(2);
        String start = HexFormat.of().formatHex(in.readNBytes(2));
        in.reset();
        return start;
    }

    private static Reader withoutMark(Reader in) throws IOException {
        PushbackReader text = new PushbackReader(in);
        int first = text.read();
        if (first >= 0 && first != BYTE_ORDER_MARK) {
            text.unread(first);
        }
        return text;
    }

    /** Words a failure to open or to read a file. */
    public static TarnException unreadable(Path file, IOException cause) {
        if (Thread.currentThread().isInterrupted()) {
            return Failures.cancelled();
        }
        if (cause instanceof NoSuchFileException) {
            return new TarnException(ErrorKind.NOT_FOUND, "The file %s does not exist.".formatted(file), cause);
        }
        if (cause instanceof ZipException || cause instanceof EOFException) {
            return new TarnException(
                    ErrorKind.CORRUPT_FILE, "%s is a gzip file that is cut short or damaged.".formatted(file), cause);
        }
        String reason = cause instanceof AccessDeniedException ? "permission denied" : FileFailures.reason(cause);
        return new TarnException(ErrorKind.IO, "Cannot read %s: %s".formatted(file, reason), cause);
    }

    /** Returns the size in UTF-8 of the text handed out so far. */
    public long bytesRead() {
        return bytes;
    }

    @Override
    public int read(char[] into, int at, int length) throws IOException {
        int count = text.read(into, at, length);
        for (int i = at; i < at + count; i++) {
            check(into[i]);
            previous = into[i];
        }
        return count;
    }

    private void check(char c) {
        // No text has a NUL in its first two characters, but UTF-16 does when it is read a byte at a time.
        if ((c == INVALID && !Character.isHighSurrogate(previous)) || (c == 0 && bytes < 2)) {
            throw new Place(file, line)
                    .invalid(
                            "the bytes are not %s text. Save the file as UTF-8, or name its encoding, as in encoding = 'windows-1252' or encoding = 'utf-16'."
                                    .formatted(encoding));
        }
        bytes += c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate(c) ? 2 : 3;
        boolean endsLine = c == '\n' || c == '\r';
        if (endsLine && !(c == '\n' && previous == '\r')) {
            line++;
        }
        if (endsRow(c, endsLine)) {
            rowLine = line;
            rowStart = bytes;
        } else if (bytes - rowStart > Limits.VALUE_BYTES) {
            throw pastLimit(ByteSizes.format(Limits.VALUE_BYTES));
        }
    }

    /** For rows that span lines, and whose ends only the parser can find: from now on, only this call ends a row. */
    public void beginRow(long firstLine) {
        rowsAreLines = false;
        rowLine = firstLine;
        rowStart = bytes;
    }

    /** Sees each character in turn, and returns whether it is the last of a row. */
    protected boolean endsRow(char c, boolean endsLine) {
        return endsLine && rowsAreLines;
    }

    protected TarnException pastLimit(String limit) {
        return new Place(file, rowLine)
                .failure(ErrorKind.LIMIT_EXCEEDED, "the row is past the limit of " + limit + ".");
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
