package dev.tarn.internal.storage.format.text;

import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.resolve.InputFile;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.util.HexFormat;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/** A file's text, decompressed and without its byte order mark, on its way to a parser that would collect a row of any size. */
public final class TextInput extends Reader {
    private static final String GZIP_MAGIC = "1f8b";
    private static final String ZSTD_MAGIC = "28b52ffd";
    private static final int BUFFER_BYTES = 16 << 10;

    private final InputFile file;
    private final Charset encoding;
    private final BoundedInputStream bytes;
    private final Reader text;
    private long rowLine = 1;
    private long rowStart;
    private long lastReadStart;
    private char last;
    private char beforeLast;

    /** A byte order mark overrules {@code encoding}. */
    public TextInput(InputFile file, Charset encoding) throws IOException {
        this.file = file;
        BOMInputStream in = open(file);
        try {
            this.encoding = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : encoding;
            this.bytes = BoundedInputStream.builder().setInputStream(in).get();
            this.text = new InputStreamReader(bytes, this.encoding.newDecoder());
        } catch (IOException | RuntimeException e) {
            in.close();
            throw e;
        }
    }

    private static BOMInputStream open(InputFile file) throws IOException {
        InputStream in = new BufferedInputStream(file.open(), BUFFER_BYTES);
        try {
            return BOMInputStream.builder()
                    .setInputStream(decompressed(in))
                    .setByteOrderMarks(
                            ByteOrderMark.UTF_8,
                            ByteOrderMark.UTF_16LE,
                            ByteOrderMark.UTF_16BE,
                            ByteOrderMark.UTF_32LE,
                            ByteOrderMark.UTF_32BE)
                    .get();
        } catch (IOException | RuntimeException e) {
            in.close();
            throw e;
        }
    }

    private static InputStream decompressed(InputStream in) throws IOException {
        in.mark(Integer.BYTES);
        String magic = HexFormat.of().formatHex(in.readNBytes(Integer.BYTES));
        in.reset();
        if (magic.equals(ZSTD_MAGIC)) {
            return new ZstdInputStreamNoFinalizer(in);
        }
        return magic.startsWith(GZIP_MAGIC) ? new GZIPInputStream(in, BUFFER_BYTES) : in;
    }

    /** Words a failure to open or to read a file. */
    public static TarnException unreadable(InputFile file, IOException cause) {
        if (Thread.currentThread().isInterrupted()) {
            return Failures.cancelled();
        }
        if (FileFailures.isMissingFile(cause)) {
            return new TarnException(ErrorKind.NOT_FOUND, "The file %s does not exist.".formatted(file), cause);
        }
        if (cause instanceof ZipException || cause instanceof EOFException || cause instanceof ZstdIOException) {
            return new TarnException(
                    ErrorKind.CORRUPT_FILE,
                    "%s is a compressed file that is cut short or damaged.".formatted(file),
                    cause);
        }
        String reason = cause instanceof AccessDeniedException ? "permission denied" : FileFailures.reason(cause);
        return new TarnException(ErrorKind.IO, "Cannot read %s: %s".formatted(file, reason), cause);
    }

    /** Words the discovery that a file is in another encoding. */
    public static TarnException notText(Place place, Charset encoding) {
        return place.invalid(
                "the bytes are not %s text. Save the file as UTF-8, or name its encoding, as in encoding = 'windows-1252' or encoding = 'utf-16'."
                        .formatted(encoding));
    }

    /** Returns how many bytes have been decoded so far. */
    public long bytesRead() {
        return bytes.getCount();
    }

    /** Returns whether the text so far ends as a line does on Unix. */
    public boolean endsWithBareLineFeed() {
        return last == '\n' && beforeLast != '\r';
    }

    /** Notes that the parser starts a row, somewhere in the text last handed out. The limit on its size counts from there. */
    public void beginRow(long line) {
        rowLine = line;
        rowStart = lastReadStart;
    }

    @Override
    public int read(char[] into, int at, int length) throws IOException {
        if (bytesRead() - rowStart > Limits.VALUE_BYTES) {
            throw new Place(file, rowLine)
                    .failure(
                            ErrorKind.LIMIT_EXCEEDED,
                            "the row is past the limit of %s, perhaps for want of a closing quote."
                                    .formatted(ByteSizes.format(Limits.VALUE_BYTES)));
        }
        lastReadStart = bytesRead();
        try {
            int count = text.read(into, at, length);
            if (count > 0) {
                beforeLast = count > 1 ? into[at + count - 2] : last;
                last = into[at + count - 1];
            }
            return count;
        } catch (CharacterCodingException e) {
            throw notText(new Place(file, invalidLine()), encoding);
        }
    }

    /** The decoder works ahead of the parser and does not say where it failed, so the message's line is looked up. */
    private long invalidLine() throws IOException {
        try (Reader again = new BufferedReader(new InputStreamReader(open(file), encoding))) {
            long line = 1;
            int previous = 0;
            for (int c = again.read(); c >= 0 && (c != '\uFFFD' || line < rowLine); c = again.read()) {
                line += c == '\r' || (c == '\n' && previous != '\r') ? 1 : 0;
                previous = c;
            }
            return line;
        }
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
