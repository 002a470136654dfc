package dev.tarn.internal.storage.io.s3;

import static dev.tarn.internal.storage.io.s3.S3Keys.bucketOf;
import static dev.tarn.internal.storage.io.s3.S3Keys.keyOf;
import static dev.tarn.internal.storage.io.s3.S3Keys.locate;
import static dev.tarn.internal.storage.io.s3.S3Keys.prefixOf;
import static dev.tarn.internal.storage.io.s3.S3Keys.versionOf;

import dev.tarn.internal.storage.io.FileEntry;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.io.StoreFailure;
import dev.tarn.internal.storage.io.remote.Payload;
import dev.tarn.internal.storage.io.remote.RemoteStore;
import dev.tarn.internal.storage.io.remote.SmallFile;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;

/** Amazon S3, or a compatible store. A directory is a prefix, and an empty one is an object whose key ends in a slash. */
final class S3Store extends RemoteStore {
    private static final int DELETED_TOGETHER = 1000;
    /** Every statement begins with small requests, so these bound how long a store that hangs goes unreported. */
    private static final AwsRequestOverrideConfiguration PROMPTLY = AwsRequestOverrideConfiguration.builder()
            .apiCallAttemptTimeout(Duration.ofSeconds(5))
            .apiCallTimeout(Duration.ofSeconds(12))
            .build();

    private final String site;
    private final S3Calls calls;
    private final S3Uploads uploads;

    private S3Store(S3Access access, Resources resources) {
        super(resources);
        this.site = access.toString();
        this.calls = new S3Calls(access);
        this.uploads = new S3Uploads(calls);
    }

    static FileStore open(S3Access access, Resources resources) {
        return new S3Store(access, resources);
    }

    @Override
    protected String site() {
        return site;
    }

    @Override
    public boolean isObjectStore() {
        return true;
    }

    @Override
    public boolean createsAtomically() {
        return true;
    }

    @Override
    protected void read(Location path, @Nullable String version, long position, byte[] into, int at, int length)
            throws IOException {
        String range = "bytes=%d-%d".formatted(position, position + length - 1);
        GetObjectResponse sent;
        try {
            // The body is read inside the call, so that one that breaks off is asked for again.
            sent = calls.call(
                    path,
                    s3 -> s3.getObject(
                            get -> get.bucket(bucketOf(path)).key(keyOf(path)).range(range), (reply, body) -> {
                                if (reply.contentLength() == length) {
                                    new DataInputStream(body).readFully(into, at, length);
                                }
                                return reply;
                            }));
        } catch (S3Calls.Refusal pastTheEnd) {
            throw version == null ? new EOFException(path + " is truncated") : changed(path);
        }
        // Each reply is checked, so that a newer object's bytes are never cached as this version's.
        if (version != null && !version.equals(versionOf(sent.eTag()))) {
            throw changed(path);
        }
        if (sent.contentLength() != length) {
            throw sent.contentLength() < length
                    ? new EOFException(path + " is truncated")
                    : new StoreFailure(site + " does not serve ranges of " + path);
        }
    }

    private static StoreFailure changed(Location path) {
        return new StoreFailure(path + " changed while it was being read");
    }

    @Override
    protected @Nullable SmallFile readSmall(Location path) throws IOException {
        try {
            ResponseBytes<GetObjectResponse> file = calls.call(
                    path,
                    s3 -> s3.getObjectAsBytes(
                            get -> get.bucket(bucketOf(path)).key(keyOf(path)).overrideConfiguration(PROMPTLY)));
            GetObjectResponse reply = file.response();
            Instant now = reply.sdkHttpResponse()
                    .firstMatchingHeader("Date")
                    .map(date -> DateTimeFormatter.RFC_1123_DATE_TIME.parse(date, Instant::from))
                    .orElseGet(Instant::now);
            return new SmallFile(
                    file.asByteArrayUnsafe(),
                    reply.eTag(),
                    reply.lastModified(),
                    Duration.between(reply.lastModified(), now));
        } catch (FileNotFoundException e) {
            return null;
        }
    }

    @Override
    public @Nullable FileEntry status(Location path, Sought sought) throws IOException {
        if (keyOf(path).isEmpty() || (sought != Sought.FILE && isDirectory(path))) {
            return FileEntry.directory(path);
        }
        if (sought == Sought.DIRECTORY) {
            return null;
        }
        try {
            HeadObjectResponse head = calls.call(
                    path,
                    s3 -> s3.headObject(
                            get -> get.bucket(bucketOf(path)).key(keyOf(path)).overrideConfiguration(PROMPTLY)));
            return file(path, head.contentLength(), head.lastModified(), head.eTag());
        } catch (FileNotFoundException e) {
            return null;
        }
    }

    private static FileEntry file(Location path, long size, Instant modified, @Nullable String tag) {
        return new FileEntry(path, FileEntry.Kind.FILE, size, modified.toEpochMilli(), versionOf(tag));
    }

    private boolean isDirectory(Location path) throws IOException {
        return anyPage(
                path,
                listing(path, "").delimiter("/").maxKeys(1),
                page -> !page.contents().isEmpty() || !page.commonPrefixes().isEmpty());
    }

    @Override
    public List<FileEntry> list(Location directory, String prefix) throws IOException {
        List<FileEntry> entries = new ArrayList<>();
        forEachPage(directory, listing(directory, prefix).delimiter("/"), page -> {
            page.commonPrefixes().forEach(below -> entries.add(FileEntry.directory(locate(directory, below.prefix()))));
            entries.addAll(filesIn(directory, page));
        });
        return entries;
    }

    @Override
    public void walk(Location directory, String prefix, Consumer<FileEntry> visitor) throws IOException {
        forEachPage(
                directory,
                listing(directory, prefix),
                page -> filesIn(directory, page).forEach(visitor));
    }

    private static List<FileEntry> filesIn(Location directory, ListObjectsV2Response page) {
        return page.contents().stream()
                .filter(object -> !object.key().endsWith("/"))
                .map(object ->
                        file(locate(directory, object.key()), object.size(), object.lastModified(), object.eTag()))
                .toList();
    }

    private void forEachPage(
            Location directory, ListObjectsV2Request.Builder request, Consumer<ListObjectsV2Response> visitor)
            throws IOException {
        anyPage(directory, request, page -> {
            visitor.accept(page);
            return false;
        });
    }

    /** Any page may be empty, so only the store's word, or a page that passes the test, ends a listing. */
    private boolean anyPage(
            Location directory, ListObjectsV2Request.Builder request, Predicate<ListObjectsV2Response> test)
            throws IOException {
        Set<String> tokens = new HashSet<>();
        while (true) {
            ListObjectsV2Response page = calls.call(directory, s3 -> s3.listObjectsV2(request.build()));
            if (test.test(page)) {
                return true;
            }
            if (Boolean.FALSE.equals(page.isTruncated())) {
                return false;
            }
            String token = page.nextContinuationToken();
            if (token == null || token.isEmpty() || !tokens.add(token)) {
                throw new StoreFailure("%s broke off its listing of %s.".formatted(site, directory));
            }
            request.continuationToken(token);
        }
    }

    private static ListObjectsV2Request.Builder listing(Location directory, String prefix) {
        return ListObjectsV2Request.builder()
                .bucket(bucketOf(directory))
                .prefix(prefixOf(directory) + prefix)
                .encodingType(EncodingType.URL)
                .overrideConfiguration(PROMPTLY);
    }

    @Override
    protected void upload(Location path, Payload payload) throws IOException {
        uploads.put(path, payload);
    }

    @Override
    protected Upload startUpload(Location path, Payload payload) throws IOException {
        return uploads.start(path, payload);
    }

    @Override
    protected Upload startCopy(FileEntry file) throws IOException {
        return uploads.startCopy(file.location(), file.size());
    }

    @Override
    protected boolean putIf(Location path, @Nullable SmallFile expected, byte[] bytes) throws IOException {
        return uploads.putIf(path, expected == null ? null : expected.version(), bytes);
    }

    @Override
    public void makeDirectory(Location directory) throws IOException {
        if (!keyOf(directory).isEmpty()) {
            uploads.checkConditions(directory);
            calls.call(
                    directory,
                    s3 -> s3.putObject(
                            put -> put.bucket(bucketOf(directory)).key(prefixOf(directory)), RequestBody.empty()));
        }
    }

    @Override
    protected void deleteFile(Location path) throws IOException {
        deleteKey(path, keyOf(path));
    }

    private void deleteKey(Location path, String key) throws IOException {
        calls.call(
                path,
                s3 -> s3.deleteObject(delete -> delete.bucket(bucketOf(path)).key(key)));
    }

    @Override
    protected void deleteDirectory(Location directory) throws IOException {
        List<ObjectIdentifier> keys = new ArrayList<>();
        forEachPage(
                directory,
                listing(directory, ""),
                page -> page.contents()
                        .forEach(object -> keys.add(
                                ObjectIdentifier.builder().key(object.key()).build())));
        for (int from = 0; from < keys.size(); from += DELETED_TOGETHER) {
            List<ObjectIdentifier> some = keys.subList(from, Math.min(keys.size(), from + DELETED_TOGETHER));
            DeleteObjectsResponse reply = calls.call(
                    directory,
                    s3 -> s3.deleteObjects(all -> all.bucket(bucketOf(directory))
                            .delete(these -> these.objects(some).quiet(true))));
            for (var failed : reply.errors()) {
                deleteKey(directory, failed.key());
            }
        }
        deleteEmpty(directory);
    }

    @Override
    public boolean deleteIfEmpty(Location directory) throws IOException {
        boolean empty = !anyPage(
                directory,
                listing(directory, ""),
                page -> !filesIn(directory, page).isEmpty());
        if (empty) {
            deleteEmpty(directory);
        }
        return empty;
    }

    /** Some stores have real directories, which outlive their objects. */
    private void deleteEmpty(Location directory) throws IOException {
        for (FileEntry left : list(directory, "")) {
            if (left.isDirectory()) {
                deleteEmpty(left.location());
            }
        }
        deleteKey(directory, prefixOf(directory));
    }

    /** Serves only small files, such as a table's tags. */
    @Override
    public boolean rename(Location source, Location target) throws IOException {
        SmallFile file = readSmall(source);
        if (file == null || !putIf(target, null, file.bytes())) {
            return false;
        }
        deleteFile(source);
        return true;
    }

    @Override
    public void close() {
        calls.close();
    }
}
