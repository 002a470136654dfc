package dev.tarn.internal.storage.io.remote;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.io.Draft;
import dev.tarn.internal.storage.io.Location;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** A local spool, and once it is staged an upload that lacks its last step. */
final class RemoteDraft implements Draft {
    private final RemoteStore store;
    private final Location target;
    private @Nullable Spool spool;
    private RemoteStore.@Nullable Upload staged;

    RemoteDraft(RemoteStore store, Location target, Spool spool) {
        this.store = store;
        this.target = target;
        this.spool = spool;
    }

    RemoteDraft(RemoteStore store, Location target, RemoteStore.Upload staged) {
        this.store = store;
        this.target = target;
        this.staged = staged;
    }

    @Override
    public OutputStream out() {
        return requireNonNull(spool).out();
    }

    @Override
    public InputStream reread() throws IOException {
        return requireNonNull(spool).finish().open();
    }

    @Override
    public void stage() throws IOException {
        try (Spool written = requireNonNull(spool)) {
            spool = null;
            staged = store.startUpload(target, written.finish());
        }
    }

    @Override
    public void publish() throws IOException {
        if (staged == null) {
            store.upload(target, requireNonNull(spool).finish());
        } else {
            staged.complete();
            staged = null;
        }
    }

    @Override
    public void close() throws IOException {
        if (spool != null) {
            spool.close();
        }
        if (staged != null) {
            RemoteStore.Upload abandoned = staged;
            staged = null;
            abandoned.abort();
        }
    }
}
