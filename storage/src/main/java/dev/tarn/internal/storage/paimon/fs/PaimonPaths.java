package dev.tarn.internal.storage.paimon.fs;

import dev.tarn.internal.storage.io.Location;
import java.io.File;
import java.net.URI;
import org.apache.paimon.fs.Path;

/** Converts between Paimon's paths and locations. */
public final class PaimonPaths {
    private PaimonPaths() {}

    public static Path of(java.nio.file.Path local) {
        return new Path(local.toAbsolutePath().normalize().toUri());
    }

    static Path of(Location.Remote remote) {
        return new Path(remote.scheme(), remote.authority(), "/" + remote.key());
    }

    public static Location locate(Path path) {
        URI uri = path.toUri();
        if (uri.getScheme() == null || uri.getScheme().equals("file")) {
            return new Location.Local(new File(uri.getPath()).toPath());
        }
        String key = uri.getPath().startsWith("/") ? uri.getPath().substring(1) : uri.getPath();
        return new Location.Remote(uri.getScheme(), uri.getAuthority(), key);
    }

    /** Returns the path of what a listing found, spelled as its directory was, since Paimon compares paths. */
    static Path listed(Path directory, Location found) {
        return found instanceof Location.Remote remote ? of(remote) : LakeFileIO.child(directory, found.name());
    }
}
