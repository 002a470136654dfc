package dev.tarn.internal.storage.s3;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.remote.Store;
import java.net.URI;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How to reach S3. What is null is left to the SDK's usual search. This class loads without the SDK.
 *
 * @param endpoint that of a compatible store, which is then addressed in path style
 */
public record S3Access(
        @Nullable URI endpoint,
        @Nullable String region,
        @Nullable String accessKey,
        @Nullable String secretKey) {
    public static final String ENDPOINT = "s3.endpoint";

    /** Reads Paimon's catalog options, also in StarRocks' spelling. */
    public static S3Access of(Map<String, String> options) {
        Function<String, @Nullable String> option =
                name -> options.getOrDefault(name, options.get("aws." + name.replace('-', '_')));
        String endpoint = option.apply(ENDPOINT);
        S3Access access = new S3Access(
                endpoint == null ? null : endpointOf(endpoint),
                option.apply("s3.region"),
                option.apply("s3.access-key"),
                option.apply("s3.secret-key"));
        if ((access.accessKey == null) != (access.secretKey == null)) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING, "Give both s3.access-key and s3.secret-key, or neither.");
        }
        return access;
    }

    /** The text is never repeated, since it may hold a password. */
    public static URI endpointOf(String text) {
        if (!text.matches(
                "(?i)https?://(?:[a-z0-9](?:[a-z0-9._-]*[a-z0-9])?|\\[[0-9a-f:]+])(?::\\d{1,5})?(?:/[\\w./-]*)?")) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING,
                    "An S3 endpoint is a URL such as https://store.example:9000, without keys.");
        }
        return URI.create(text.replaceFirst("/+$", ""));
    }

    /** Connects to nothing yet. */
    public Store open() {
        try {
            return S3Store.open(this);
        } catch (NoClassDefFoundError e) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "A warehouse on S3 needs the AWS SDK. Add software.amazon.awssdk:s3 and software.amazon.awssdk:apache-client to the class path.",
                    e);
        }
    }

    @Override
    public String toString() {
        return endpoint == null ? "Amazon S3" : endpoint.toString();
    }
}
