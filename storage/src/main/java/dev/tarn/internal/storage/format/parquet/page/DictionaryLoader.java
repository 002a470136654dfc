package dev.tarn.internal.storage.format.parquet.page;

import dev.tarn.internal.cache.PinnedBytes;
import dev.tarn.internal.cache.Tier;
import dev.tarn.internal.storage.format.parquet.encoding.ByteReader;
import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.encoding.PlainDecoder;
import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.meta.Damage;
import dev.tarn.internal.storage.format.parquet.meta.PageHeader;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Type;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Gets a chunk's dictionary from the cache, or decodes it, when it is first needed. */
public final class DictionaryLoader implements AutoCloseable {
    private final Decoding decoding;
    private final Chunk chunk;
    private final Conversion conversion;
    private final Window window;
    private final CacheSlot cached;
    private @Nullable StoredPage stored;
    private @Nullable Dictionary dictionary;

    DictionaryLoader(Decoding decoding, Chunk chunk, Conversion conversion, boolean admitted) {
        this.decoding = decoding;
        this.chunk = chunk;
        this.conversion = conversion;
        this.window = new Window(decoding.input(), decoding.arena());
        this.cached = new CacheSlot(decoding, chunk.leaf(), conversion.target(), admitted);
    }

    /** Returns the dictionary, or null if it has yet to arrive. */
    public @Nullable Dictionary load() {
        if (dictionary == null) {
            Buffer image = cached.find(chunk.start());
            if (image == null) {
                image = read();
            } else {
                decoding.input().count(Tier.MEMORY, chunk.firstDataPage() - chunk.start());
            }
            if (image != null) {
                dictionary = new Dictionary(image, conversion.type(), decoding.arena());
                window.close();
            }
        }
        return dictionary;
    }

    private @Nullable Buffer read() {
        if (stored == null) {
            stored = StoredPage.read(
                    window,
                    chunk.start(),
                    chunk.firstDataPage(),
                    Math.min(chunk.firstDataPage(), chunk.end()),
                    decoding.input().source().size());
        }
        StoredPage page = stored;
        PinnedBytes body = page == null ? null : page.body(window, 0, decoding.scratch());
        return page == null || body == null ? null : decode(page, body);
    }

    private Buffer decode(StoredPage page, PinnedBytes body) {
        PageHeader header = page.header();
        Damage.check(
                header.is(PageType.DICTIONARY_PAGE)
                        && chunk.leaf().type() != Type.Scalar.BOOLEAN
                        && (header.encoding() == Encoding.PLAIN || header.encoding() == Encoding.PLAIN_DICTIONARY),
                "a dictionary is missing");
        int size = header.plainBytes();
        Buffer image = decoding.newImage();
        image.ensure((long) size + Long.BYTES);
        Codecs.decompress(chunk.codec(), body, image, 0, size, decoding);
        Vector entries = decoding.scratch().transientVector(conversion.type());
        PlainDecoder.decode(conversion, new ByteReader(image, 0, size), header.entries(), entries);
        boolean keep = cached.wants(entries.byteSize());
        long imageSize = Dictionary.write(entries, keep, image);
        if (keep) {
            cached.publish(chunk.start(), image, imageSize);
        }
        return image;
    }

    @Override
    public void close() {
        window.close();
        cached.close();
    }
}
