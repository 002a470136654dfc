package dev.tarn.internal.storage.io.s3;

import static dev.tarn.internal.storage.io.s3.S3Keys.bucketOf;
import static dev.tarn.internal.storage.io.s3.S3Keys.keyOf;
import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.io.StoreFailure;
import dev.tarn.internal.storage.io.remote.Payload;
import dev.tarn.internal.storage.io.remote.RemoteStore;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/** Writes objects, and finds out what became of a write whose reply was lost. Thread-safe. */
final class S3Uploads {
    private static final long PART_BYTES = 16 << 20;
    private static final long COPIED_PART_BYTES = 64 << 20;
    private static final int MOST_PARTS = 10_000;
    private static final int CONDITIONAL_ATTEMPTS = 4;
    /** Metadata that tells our own write from another's, even one with the same bytes. */
    private static final String TOKEN = "tarn-write";

    private final S3Calls calls;
    private final Set<String> checkedBuckets = ConcurrentHashMap.newKeySet();

    S3Uploads(S3Calls calls) {
        this.calls = calls;
    }

    /** Before a table is first written in a bucket, tries beside that file whether the store keeps a put to its conditions. */
    void checkConditions(Location beside) throws IOException {
        if (checkedBuckets.contains(bucketOf(beside))) {
            return;
        }
        Location probe = requireNonNull(beside.parent()).child(FileStore.scratchName());
        byte[] bytes = {1};
        try {
            boolean honoured = conditionalPut(probe, null, bytes)
                    && !conditionalPut(probe, null, bytes)
                    && !conditionalPut(probe, '"' + "0".repeat(32) + '"', bytes);
            if (!honoured) {
                throw calls.withoutConditions();
            }
        } finally {
            try {
                calls.call(
                        probe,
                        s3 -> s3.deleteObject(
                                delete -> delete.bucket(bucketOf(probe)).key(keyOf(probe))));
            } catch (IOException e) {
                // It is hidden, and harms nobody.
            }
        }
        checkedBuckets.add(bucketOf(beside));
    }

    void put(Location path, Payload payload) throws IOException {
        if (payload.size() <= PART_BYTES) {
            calls.call(
                    path,
                    s3 -> s3.putObject(
                            put -> put.bucket(bucketOf(path)).key(keyOf(path)), body(payload, 0, payload.size())));
            return;
        }
        Multipart upload = start(path, payload);
        upload.orAbort(upload::complete);
    }

    /** Sends an object in parts, which the store shows only when the upload is completed. */
    Multipart start(Location path, Payload payload) throws IOException {
        Multipart upload = new Multipart(path);
        upload.orAbort(() -> upload.putParts(payload));
        return upload;
    }

    /** Likewise with the object that is there, which the store copies by itself. */
    Multipart startCopy(Location path, long size) throws IOException {
        if (size == 0) {
            return start(path, Payload.of(new byte[0]));
        }
        Multipart upload = new Multipart(path);
        upload.orAbort(() -> upload.copyParts(size));
        return upload;
    }

    /** An upload in parts that has begun. */
    final class Multipart implements RemoteStore.Upload {
        private final Location path;
        private final String token = UUID.randomUUID().toString();
        private final String id;
        private final List<CompletedPart> parts = new ArrayList<>();

        private Multipart(Location path) throws IOException {
            this.path = path;
            this.id = calls.call(
                            path,
                            s3 -> s3.createMultipartUpload(start -> start.bucket(bucketOf(path))
                                    .key(keyOf(path))
                                    .metadata(Map.of(TOKEN, token))))
                    .uploadId();
        }

        private void putParts(Payload payload) throws IOException {
            long partBytes = Math.max(PART_BYTES, payload.size() / MOST_PARTS + 1);
            for (long offset = 0; offset < payload.size() || parts.isEmpty(); offset += partBytes) {
                int number = parts.size() + 1;
                RequestBody body = body(payload, offset, Math.min(partBytes, payload.size() - offset));
                String tag = calls.call(
                                path,
                                s3 -> s3.uploadPart(
                                        part -> part.bucket(bucketOf(path))
                                                .key(keyOf(path))
                                                .uploadId(id)
                                                .partNumber(number),
                                        body))
                        .eTag();
                parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
            }
        }

        private void copyParts(long size) throws IOException {
            long partBytes = Math.max(COPIED_PART_BYTES, size / MOST_PARTS + 1);
            for (long offset = 0; offset < size; offset += partBytes) {
                int number = parts.size() + 1;
                // S3 takes no range of a small object.
                String range =
                        size <= partBytes ? null : "bytes=" + offset + "-" + (Math.min(size, offset + partBytes) - 1);
                String tag = calls.call(
                                path,
                                s3 -> s3.uploadPartCopy(part -> part.sourceBucket(bucketOf(path))
                                        .sourceKey(keyOf(path))
                                        .copySourceRange(range)
                                        .destinationBucket(bucketOf(path))
                                        .destinationKey(keyOf(path))
                                        .uploadId(id)
                                        .partNumber(number)))
                        .copyPartResult()
                        .eTag();
                parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
            }
        }

        @Override
        public void complete() throws IOException {
            try {
                calls.call(
                        path,
                        s3 -> s3.completeMultipartUpload(end -> end.bucket(bucketOf(path))
                                .key(keyOf(path))
                                .uploadId(id)
                                .multipartUpload(all -> all.parts(parts))));
            } catch (IOException e) {
                // A repeated request finds no upload, if the first got through.
                if (!token.equals(writerOf(path))) {
                    throw e;
                }
            }
        }

        @Override
        public void abort() throws IOException {
            calls.call(
                    path,
                    s3 -> s3.abortMultipartUpload(abort ->
                            abort.bucket(bucketOf(path)).key(keyOf(path)).uploadId(id)));
        }

        private void orAbort(IORunnable step) throws IOException {
            try {
                step.run();
            } catch (IOException | RuntimeException e) {
                try {
                    abort();
                } catch (IOException notAborted) {
                    e.addSuppressed(notAborted);
                }
                throw e;
            }
        }
    }

    /**
     * Writes an object if it has a version, where null stands for absent. The SDK repeats a request whose reply was lost,
     * and the repetition fails its condition. So a refusal proves nothing until we have seen whose object is there.
     */
    boolean putIf(Location path, @Nullable String version, byte[] bytes) throws IOException {
        checkConditions(path);
        return conditionalPut(path, version, bytes);
    }

    private boolean conditionalPut(Location path, @Nullable String version, byte[] bytes) throws IOException {
        String token = UUID.randomUUID().toString();
        PutObjectRequest request = PutObjectRequest.builder()
                .bucket(bucketOf(path))
                .key(keyOf(path))
                .metadata(Map.of(TOKEN, token))
                .ifNoneMatch(version == null ? "*" : null)
                .ifMatch(version)
                .build();
        for (int attempt = 1; ; attempt++) {
            try {
                return attempt(path, request, bytes, token);
            } catch (StoreFailure e) {
                if (attempt == 1 && !e.isUncertain()) {
                    throw e;
                }
                if (isKnownToBeOurs(path, token)) {
                    return true;
                }
                if (attempt == CONDITIONAL_ATTEMPTS) {
                    throw new StoreFailure(
                            "It is unknown whether %s was written, so look before trying again. %s"
                                    .formatted(path, e.getMessage()),
                            true);
                }
            }
        }
    }

    private boolean isKnownToBeOurs(Location path, String token) {
        try {
            return token.equals(writerOf(path));
        } catch (IOException e) {
            return false;
        }
    }

    private boolean attempt(Location path, PutObjectRequest request, byte[] bytes, String token) throws IOException {
        try {
            calls.call(path, s3 -> s3.putObject(request, RequestBody.fromBytes(bytes)));
            return true;
        } catch (FileNotFoundException e) {
            return false;
        } catch (S3Calls.Refusal e) {
            String writer;
            try {
                writer = writerOf(path);
            } catch (StoreFailure unseen) {
                throw new StoreFailure(String.valueOf(unseen.getMessage()), true);
            }
            if (e.status == 409 && writer == null) {
                // Another write was under way, which may be an earlier attempt of ours.
                throw new StoreFailure(String.valueOf(e.getMessage()), true);
            }
            return token.equals(writer);
        }
    }

    /** Returns the token of the write that made an object: empty if it has none, and null if there is no object. */
    private @Nullable String writerOf(Location path) throws IOException {
        try {
            HeadObjectResponse head = calls.call(
                    path, s3 -> s3.headObject(get -> get.bucket(bucketOf(path)).key(keyOf(path))));
            return head.sdkHttpResponse()
                    .firstMatchingHeader("x-amz-meta-" + TOKEN)
                    .orElse("");
        } catch (FileNotFoundException e) {
            return null;
        }
    }

    private static RequestBody body(Payload payload, long offset, long length) {
        return RequestBody.fromContentProvider(() -> payload.open(offset, length), length, "application/octet-stream");
    }
}
