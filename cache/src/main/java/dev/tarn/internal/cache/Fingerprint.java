package dev.tarn.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/** What stands for a source's identity on disk: 128 bits, the same in every process. */
record Fingerprint(long high, long low) {
    static Fingerprint of(ByteSource source) {
        UUID digest = UUID.nameUUIDFromBytes(source.identity().toString().getBytes(UTF_8));
        return new Fingerprint(digest.getMostSignificantBits(), digest.getLeastSignificantBits());
    }
}
