package dev.tarn.internal.storage.io;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The place of a file or a directory. It is never normalized, so it prints as it was given. */
public sealed interface Location {
    /** Returns the place of an entry of this directory. */
    Location child(String name);

    /** Returns null at the top. */
    @Nullable
    Location parent();

    /** Returns where its names start: the root, the bucket, or the working directory. */
    Location top();

    /** Returns the last name, which is empty at the top. */
    String name();

    /** Returns the names on the way to it, its own included. */
    List<String> names();

    /** On local disk. A relative path starts at the working directory. */
    record Local(Path path) implements Location {
        @Override
        public Location child(String name) {
            return new Local(path.resolve(name));
        }

        @Override
        public @Nullable Location parent() {
            Path parent = (path.getParent() == null ? path.toAbsolutePath() : path).getParent();
            return parent == null ? null : new Local(parent);
        }

        @Override
        public Location top() {
            return new Local(Objects.requireNonNullElse(path.getRoot(), Path.of("")));
        }

        @Override
        public String name() {
            Path name = path.getFileName();
            return name == null ? "" : name.toString();
        }

        @Override
        public List<String> names() {
            List<String> names = new ArrayList<>();
            path.forEach(name -> names.add(name.toString()));
            names.remove("");
            return names;
        }

        @Override
        public String toString() {
            return path.toString();
        }
    }

    /** Across the network: {@code s3://bucket/a/b} has the authority {@code bucket} and the key {@code a/b}. */
    record Remote(String scheme, @Nullable String authority, String key) implements Location {
        /** Returns another place in the same bucket, or on the same server. */
        public Remote withKey(String other) {
            return new Remote(scheme, authority, other);
        }

        @Override
        public Location child(String name) {
            return withKey(key.isEmpty() ? name : key + "/" + name);
        }

        @Override
        public @Nullable Location parent() {
            return key.isEmpty() ? null : withKey(key.substring(0, Math.max(0, key.lastIndexOf('/'))));
        }

        @Override
        public Location top() {
            return withKey("");
        }

        @Override
        public String name() {
            return key.substring(key.lastIndexOf('/') + 1);
        }

        @Override
        public List<String> names() {
            return key.isEmpty() ? List.of() : Arrays.asList(key.split("/", -1));
        }

        /** The disk tier stores a digest of this text, so it must never change. */
        @Override
        public String toString() {
            return scheme + (authority == null ? ":" : "://" + authority) + "/" + key;
        }
    }
}
