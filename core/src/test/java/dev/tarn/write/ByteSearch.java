package dev.tarn.write;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.ZstdInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Searches files for some bytes, as they are stored and decompressed, and the files' names too.
 *
 * <p>It trusts no footer and no header. Parquet's pages, Avro's blocks and ORC's chunks are all zstd frames by default, so it
 * decompresses from wherever a frame's magic number stands. That also reaches the copies in the disk tier, and half-written files.
 */
public final class ByteSearch {
    /** The bytes of {@link #NUMBER} in either order. They are too many for compressed data to hold by chance. */
    static final String SPELLED_NUMBER = "zed@@dez";

    static final long NUMBER =
            ByteBuffer.wrap(SPELLED_NUMBER.getBytes(ISO_8859_1)).getLong();

    private static final String ZSTD_MAGIC = new String(new byte[] {0x28, (byte) 0xB5, 0x2F, (byte) 0xFD}, ISO_8859_1);

    private ByteSearch() {}

    /** Returns the files and directories, below some roots, that have a text. */
    public static List<String> find(String text, Path... roots) {
        List<String> found = new ArrayList<>();
        for (Path root : roots) {
            try (Stream<Path> tree = Files.walk(root)) {
                for (Path path : tree.toList()) {
                    if (path.toString().contains(text)
                            || (Files.isRegularFile(path) && has(Files.readAllBytes(path), text))) {
                        found.add(root.relativize(path).toString());
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return found;
    }

    /** Takes each character of the text for a byte. */
    public static boolean has(byte[] file, String text) {
        String stored = new String(file, ISO_8859_1);
        boolean found = stored.contains(text);
        for (int at = stored.indexOf(ZSTD_MAGIC); at >= 0 && !found; at = stored.indexOf(ZSTD_MAGIC, at + 1)) {
            found = frameAt(file, at).contains(text);
        }
        return found;
    }

    private static String frameAt(byte[] file, int at) {
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        try (InputStream frame = new ZstdInputStream(new ByteArrayInputStream(file, at, file.length - at))) {
            frame.transferTo(plain);
        } catch (IOException endOfFrame) {
            // What follows the frame is no frame.
        }
        return plain.toString(ISO_8859_1);
    }
}
