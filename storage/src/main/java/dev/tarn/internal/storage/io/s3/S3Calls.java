package dev.tarn.internal.storage.io.s3;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.io.StoreFailure;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The SDK's client with its retries, and its failures in our words. Thread-safe. */
final class S3Calls implements AutoCloseable {
    private static final int CONNECTIONS = 128;
    private static final int ATTEMPTS = 8;
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration SILENCE_TIMEOUT = Duration.ofSeconds(10);
    private static final BackoffStrategy BACKOFF =
            BackoffStrategy.exponentialDelay(Duration.ofMillis(20), Duration.ofMillis(500));
    private static final BackoffStrategy THROTTLED_BACKOFF =
            BackoffStrategy.exponentialDelay(Duration.ofMillis(50), Duration.ofSeconds(3));

    /** A store that says "slow down" is up, and Amazon's takes a while to make room for a busy prefix. */
    private static final Duration THROTTLED_PATIENCE = Duration.ofMinutes(2);

    private final S3Access access;
    private final S3Client client;

    S3Calls(S3Access access) {
        this.access = access;
        S3ClientBuilder builder = S3Client.builder()
                .httpClientBuilder(ApacheHttpClient.builder()
                        .maxConnections(CONNECTIONS)
                        .connectionTimeout(CONNECT_TIMEOUT)
                        .socketTimeout(SILENCE_TIMEOUT)
                        .expectContinueEnabled(false))
                .overrideConfiguration(all -> all.addExecutionInterceptor(new SendAtOnce())
                        .retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                // The SDK alone would not repeat a request whose reply broke off.
                                .retryOnException(
                                        failure -> FileFailures.causes(failure).anyMatch(IOException.class::isInstance))
                                .maxAttempts(ATTEMPTS)
                                .backoffStrategy(BACKOFF)
                                .throttlingBackoffStrategy(THROTTLED_BACKOFF)
                                .build()));
        if (access.endpoint() != null) {
            // Many compatible stores do not know the newer checksums, and some want the old one.
            builder.endpointOverride(access.endpoint())
                    .addPlugin(LegacyMd5Plugin.create())
                    .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                    .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
        }
        builder.forcePathStyle(access.usesPathStyle());
        if (access.region() != null) {
            builder.region(Region.of(access.region()));
        }
        if (access.accessKey() != null) {
            builder.credentialsProvider(StaticCredentialsProvider.create(
                    access.sessionToken() == null
                            ? AwsBasicCredentials.create(access.accessKey(), access.secretKey())
                            : AwsSessionCredentials.create(
                                    access.accessKey(), access.secretKey(), access.sessionToken())));
        }
        try {
            this.client = builder.build();
        } catch (SdkException e) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING,
                    "The AWS SDK finds no region for %s. Set AWS_REGION; most compatible stores accept us-east-1."
                            .formatted(access));
        }
    }

    /** The SDK would ask for leave before it sends any body, which doubles the round trips of a commit. */
    private static final class SendAtOnce implements ExecutionInterceptor {
        @Override
        public SdkHttpRequest modifyHttpRequest(Context.ModifyHttpRequest context, ExecutionAttributes attributes) {
            return context.httpRequest().toBuilder().removeHeader("Expect").build();
        }
    }

    /** The store's own answer to a request. Unlike silence or a server error, it shows that the request had no effect. */
    static final class Refusal extends IOException {
        private static final long serialVersionUID = 1L;

        final int status;

        private Refusal(String message, int status) {
            super(message);
            this.status = status;
        }
    }

    /**
     * Makes a request. An interrupt waits, lest a commit or a clean-up be left half done.
     *
     * @throws FileNotFoundException if the bucket has no such object
     * @throws Refusal if a condition or a range does not hold
     */
    <T> T call(Location path, Function<S3Client, T> request) throws IOException {
        boolean interrupted = Thread.interrupted();
        boolean repeated = false;
        long deadline = System.nanoTime() + THROTTLED_PATIENCE.toNanos();
        try {
            for (; ; repeated = true) {
                try {
                    return request.apply(client);
                } catch (S3Exception e) {
                    if (!e.isThrottlingException() || interrupted || System.nanoTime() - deadline > 0) {
                        throw answer(path, e, repeated);
                    }
                    LockSupport.parkNanos(
                            THROTTLED_BACKOFF.computeDelay(ATTEMPTS).toNanos());
                    interrupted = Thread.interrupted();
                } catch (AbortedException e) {
                    if (!Thread.interrupted()) {
                        throw silence(path, e);
                    }
                    interrupted = true;
                }
            }
        } catch (SdkException | UncheckedIOException e) {
            throw silence(path, e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    TarnException withoutConditions() {
        return new TarnException(
                ErrorKind.UNSUPPORTED,
                "Tarn cannot write to %s, which does not honour conditional puts (If-None-Match and If-Match): one commit could replace another. Upgrade the store, or only read from it."
                        .formatted(access));
    }

    /** Only the status and the code are repeated, since a store's own message may quote the keys. */
    private IOException answer(Location path, S3Exception failure, boolean repeated) {
        // An answer speaks only for the last attempt, and one before it may have got through.
        boolean uncertain = repeated || !Integer.valueOf(1).equals(failure.numAttempts());
        String code = failure.awsErrorDetails() == null
                ? null
                : failure.awsErrorDetails().errorCode();
        int status = failure.statusCode();
        String answer =
                code == null || !code.matches("[A-Za-z]{1,50}") ? "HTTP " + status : "HTTP " + status + " " + code;
        if ("NoSuchBucket".equals(code)) {
            return new StoreFailure("%s has no bucket '%s'.".formatted(access, S3Keys.bucketOf(path)));
        }
        return switch (status) {
            case 404 -> new FileNotFoundException(path + " does not exist");
            case 409, 412, 416, 501 ->
                new Refusal("%s refused a request for %s (%s)".formatted(access, path, answer), status);
            case 401, 403 ->
                new StoreFailure(
                        "%s denied access to %s (%s). Check the keys, and what they are allowed."
                                .formatted(access, path, answer),
                        uncertain);
            case 301, 307 ->
                new StoreFailure("The bucket of %s is in another region (%s). Set AWS_REGION.".formatted(path, answer));
            default ->
                new StoreFailure(
                        "%s failed a request for %s (%s).".formatted(access, path, answer), status >= 500 || uncertain);
        };
    }

    private StoreFailure silence(Location path, RuntimeException failure) {
        // The SDK has no class for this, which only chooses the wording.
        if (String.valueOf(failure.getMessage()).startsWith("Unable to load credentials")) {
            return new StoreFailure(
                    "The AWS SDK finds no credentials for %s. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or a profile. A role also needs software.amazon.awssdk:sts."
                            .formatted(access),
                    true);
        }
        return new StoreFailure(
                "Cannot reach %s for %s: %s".formatted(access, path, FileFailures.reason(failure)), true);
    }

    @Override
    public void close() {
        client.close();
    }
}
