package dev.tarn.internal.storage.files.export;

import dev.tarn.internal.storage.io.Draft;
import dev.tarn.internal.storage.io.resolve.OutputPath;
import dev.tarn.internal.vector.data.memory.Arena;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.apache.commons.io.output.CloseShieldOutputStream;

/** A draft that rows are being encoded into. Closing the arena that it was given abandons it. */
final class EncodedFile {
    private final OutputPath path;
    private final Arena arena;
    private final Draft draft;
    private final Encoder encoder;

    EncodedFile(OutputPath path, Encoder.Factory format, Arena parent) throws IOException {
        this.path = path;
        this.arena = parent.newChild();
        this.draft = arena.own(path.draft());
        // A local draft syncs as it is closed, which is for whoever publishes it to wait for.
        this.encoder = format.open(CloseShieldOutputStream.wrap(draft.out()), arena);
    }

    Encoder.Part newPart() throws IOException {
        return encoder.newPart();
    }

    /** Completes the file once every part has finished, and hands over its draft, which the caller closes. */
    Draft finish() throws IOException {
        try (arena) {
            encoder.finish();
            Draft complete = draft;
            Optional<Encoder.Revision> revision = encoder.revision();
            if (revision.isPresent()) {
                complete = arena.own(path.draft());
                try (InputStream first = draft.reread()) {
                    revision.get().write(first, CloseShieldOutputStream.wrap(complete.out()));
                }
            }
            arena.disown(complete);
            return complete;
        }
    }
}
