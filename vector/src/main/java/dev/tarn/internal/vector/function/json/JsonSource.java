package dev.tarn.internal.vector.function.json;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.json.JsonDocument;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.expression.cast.ValueText;
import dev.tarn.internal.vector.function.KernelFactory;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parses the rows of a column for a kernel, and only once for all the kernels of a thread's pipeline.
 *
 * <p>In {@code SELECT body ->> 'a', body ->> 'b' … WHERE body ->> 'c' = 'x'}, the scan's filter and the projection see the same vector.
 * The filter's kernel parses each row, and the tapes stay until the vector is filled anew. The other two kernels only follow their paths
 * on the tapes of the rows that passed. Nothing is parsed before a kernel asks for it, so a row that none evaluates cannot fail.
 */
final class JsonSource {
    private static final int MAX_VECTORS = 4;

    /** A batch's values, and a NULL. */
    private static final int MAX_VALUES = Batch.MAX_ROWS + 1;

    private static final int MAX_TOKENS = 1 << 20;

    private final Shared shared;
    private final JsonDocument own;
    private @Nullable Tapes tapes;
    private JsonDocument current;

    /** What the kernels of one task have in common. */
    private static final class Shared {
        final Arena arena;

        /** The most recently used comes last. */
        final List<Tapes> recent = new ArrayList<>();

        int kernels;

        Shared(Arena arena) {
            this.arena = arena;
        }

        @SuppressWarnings("ReferenceEquality")
        Tapes of(BytesVector texts) {
            int index = 0;
            while (index < recent.size() && recent.get(index).texts != texts) {
                index++;
            }
            Tapes tapes = index < recent.size()
                    ? recent.remove(index)
                    : recent.size() == MAX_VECTORS ? recent.remove(0) : new Tapes(arena);
            recent.add(tapes);
            if (tapes.texts != texts || tapes.generation != texts.generation()) {
                tapes.reset(texts);
            }
            return tapes;
        }
    }

    /** The documents of one vector. */
    private static final class Tapes {
        final JsonDocument json;

        /** For each value its root's token, or NONE if it has not been parsed or is not JSON. */
        final Buffer roots;

        @Nullable
        BytesVector texts;

        long generation;

        Tapes(Arena arena) {
            this.json = new JsonDocument(arena, true);
            this.roots = arena.newBuffer();
        }

        void reset(BytesVector newTexts) {
            roots.ensure(MAX_VALUES * (long) Integer.BYTES);
            roots.fill(0, MAX_VALUES * (long) Integer.BYTES, (byte) JsonDocument.NONE);
            json.clear();
            texts = newTexts;
            generation = newTexts.generation();
        }
    }

    JsonSource(KernelFactory.Site site) {
        Arena arena = site.arena();
        this.shared =
                site.environment().sharesJson() ? arena.sharedInTask(Shared.class, Shared::new) : new Shared(arena);
        this.own = new JsonDocument(arena, site.environment().sharesJson());
        this.current = own;
        shared.kernels++;
    }

    /** Comes before the rows of each batch. */
    void begin(Column texts) {
        boolean pays = shared.kernels > 1 && texts.values().size() <= MAX_VALUES && !texts.isConstant();
        tapes = pays ? shared.of(texts.bytes()) : null;
    }

    /** Returns the root of a value of the column in {@link #document}, or NONE if it is not JSON. */
    int parse(BytesVector texts, int id) {
        int root = skim(texts, id);
        return current.complete(root);
    }

    /** As {@link #parse}, but the document may be {@linkplain JsonDocument#skim incomplete}. */
    int skim(BytesVector texts, int id) {
        Tapes kept = tapes;
        int root = kept == null ? JsonDocument.NONE : kept.roots.getInt(id);
        if (kept != null && root != JsonDocument.NONE) {
            use(kept.json).returnTo(texts.data(), texts.start(id));
            return root;
        }
        if (kept == null || kept.json.tokenCount() > MAX_TOKENS) {
            own.clear();
            return use(own).skim(texts.data(), texts.start(id), texts.length(id));
        }
        root = use(kept.json).skim(texts.data(), texts.start(id), texts.length(id));
        kept.roots.setInt(id, root);
        return root;
    }

    @SuppressWarnings("ReferenceEquality")
    private JsonDocument use(JsonDocument json) {
        if (current != json) {
            current = json;
        }
        return json;
    }

    /** Returns the document of the value that was last parsed. */
    JsonDocument document() {
        return current;
    }

    /** Returns the error for the value that was last parsed, which is not JSON. */
    TarnException failure(BytesVector texts, int id) {
        return new TarnException(
                ErrorKind.INVALID_DATA,
                "%s is not JSON: %s. get_json_string gives NULL for such text."
                        .formatted(ValueText.quote(texts.getString(id)), current.problem()));
    }
}
