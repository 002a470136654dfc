package dev.tarn.internal.storage.io.s3;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.remote.RemoteStore;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How to reach S3, or a compatible store at an endpoint. What is null is left to the SDK's usual search. This class loads without the SDK. */
public record S3Access(
        @Nullable URI endpoint,
        @Nullable Boolean pathStyle,
        @Nullable String region,
        @Nullable String accessKey,
        @Nullable String secretKey,
        @Nullable String sessionToken) {
    public static final String ENDPOINT = "s3.endpoint";

    /** Paimon's, Hadoop's and StarRocks' ways to begin an option's name. */
    private static final Pattern PREFIX = Pattern.compile("(?:s3|(?:hadoop\\.)?fs\\.s3a|s3a|aws\\.s3)\\.");

    /** To pass over these would store files unencrypted, or reach the store as someone else or by another way. */
    private static final Pattern UNSUPPORTED =
            Pattern.compile(".*(?:encryption|role\\.arn|proxy\\.host).*|bucket\\.(?!probe$).*");

    /** These stores refuse an address in path style. */
    private static final Pattern BY_HOST_ONLY =
            Pattern.compile("(?i).*\\.(?:aliyuncs|myqcloud|myhuaweicloud|i?volces)\\.com");

    /** Reads a catalog's options. */
    public static S3Access of(Map<String, String> options) {
        Map<String, String> named = new HashMap<>();
        options.forEach((key, value) -> {
            Matcher prefix = PREFIX.matcher(key);
            if (prefix.lookingAt()) {
                String name = key.substring(prefix.end()).replaceAll("[-_]", ".");
                if (UNSUPPORTED.matcher(name).matches()) {
                    throw new TarnException(
                            ErrorKind.UNSUPPORTED,
                            "The catalog's property '%s' is not supported. Set encryption on the bucket, and a role or a proxy where the AWS SDK finds it."
                                    .formatted(key));
                }
                if (!value.equals(named.computeIfAbsent(name, unused -> value))) {
                    throw new TarnException(
                            ErrorKind.INVALID_SETTING,
                            "The catalog's property '%s' is also given in another spelling, with another value."
                                    .formatted(key));
                }
            }
        });
        String endpoint = named.get("endpoint");
        // Hadoop takes a bare host.
        String scheme =
                Boolean.FALSE.equals(flag(named, "connection.ssl.enabled", "enable.ssl")) ? "http://" : "https://";
        S3Access access = new S3Access(
                endpoint == null ? null : endpointOf(endpoint.contains("://") ? endpoint : scheme + endpoint),
                flag(named, "path.style.access", "enable.path.style.access"),
                named.getOrDefault("region", named.get("endpoint.region")),
                named.get("access.key"),
                named.get("secret.key"),
                named.get("session.token"));
        if ((access.accessKey == null) != (access.secretKey == null)) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING, "Give both s3.access-key and s3.secret-key, or neither.");
        }
        return access;
    }

    private static @Nullable Boolean flag(Map<String, String> named, String name, String synonym) {
        String value = named.getOrDefault(name, named.get(synonym));
        if (value != null && !value.matches("(?i)true|false")) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING, "The catalog's property 's3.%s' is true or false.".formatted(name));
        }
        return value == null ? null : Boolean.valueOf(value);
    }

    /** Takes the engine's own store, unless this names another. */
    public S3Access orElse(@Nullable URI ownEndpoint, @Nullable Boolean ownPathStyle) {
        return endpoint != null
                ? this
                : new S3Access(
                        ownEndpoint,
                        pathStyle == null ? ownPathStyle : pathStyle,
                        region,
                        accessKey,
                        secretKey,
                        sessionToken);
    }

    /** Returns whether a bucket is named in the path of a request, and not in its host. */
    boolean usesPathStyle() {
        return pathStyle != null
                ? pathStyle
                : endpoint != null
                        && !BY_HOST_ONLY
                                .matcher(String.valueOf(endpoint.getHost()))
                                .matches();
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
    public FileStore open(RemoteStore.Resources resources) {
        try {
            return S3Store.open(this, resources);
        } catch (NoClassDefFoundError e) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "S3 needs the AWS SDK. Add software.amazon.awssdk:s3 and software.amazon.awssdk:apache-client to the class path.",
                    e);
        }
    }

    @Override
    public String toString() {
        return endpoint == null ? "Amazon S3" : endpoint.toString();
    }
}
