package dev.inlay.s3;

import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.DelegatingS3Client;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ServiceClientConfiguration;
import software.amazon.awssdk.services.s3.model.HeadBucketRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Request;

/** The caller's client, which sends its requests to the region that the server names for a bucket. */
final class BucketRegionClient extends DelegatingS3Client {
    /** What each of the callers' clients has learnt, so that only its first request to a bucket goes astray. */
    private static final Map<S3Client, Map<String, Region>> KNOWN = Collections.synchronizedMap(new WeakHashMap<>());

    private final S3Client client;
    private final String bucket;
    private final Map<String, Region> regions;

    BucketRegionClient(S3Client client, String bucket) {
        super(client);
        this.client = client;
        this.bucket = bucket;
        this.regions = KNOWN.computeIfAbsent(client, any -> new ConcurrentHashMap<>());
    }

    @Override
    protected <T extends S3Request, R> R invokeOperation(T request, Function<T, R> operation) {
        Region tried = regions.get(bucket);
        try {
            return operation.apply(in(tried, request));
        } catch (S3Exception e) {
            Region named = redirection(e).orElse(tried);
            if (named == null || named.equals(tried)) {
                throw e;
            }
            regions.put(bucket, named);
            return operation.apply(in(named, request));
        }
    }

    private Optional<Region> redirection(S3Exception answer) {
        int status = answer.statusCode();
        boolean wrongRegion = status == 301
                || status == 307
                || Requests.code(answer).equals("AuthorizationHeaderMalformed")
                || Requests.code(answer).equals("IllegalLocationConstraintException");
        // The answer to a HEAD has no body, and so no code.
        Optional<Region> named = wrongRegion || status == 400 ? regionIn(answer) : Optional.empty();
        return wrongRegion ? named.or(this::askForRegion) : named;
    }

    private Optional<Region> askForRegion() {
        try {
            return Optional.ofNullable(client.headBucket(
                                    HeadBucketRequest.builder().bucket(bucket).build())
                            .bucketRegion())
                    .map(Region::of);
        } catch (S3Exception e) {
            return regionIn(e);
        }
    }

    /** The name becomes part of a host name, so nothing but a plain one is taken. */
    private static Optional<Region> regionIn(S3Exception answer) {
        return Optional.ofNullable(answer.awsErrorDetails())
                .map(details -> details.sdkHttpResponse())
                .flatMap(response -> response.firstMatchingHeader("x-amz-bucket-region"))
                .filter(name -> name.matches("[A-Za-z0-9-]+"))
                .map(Region::of);
    }

    @SuppressWarnings("unchecked") // A request's builder builds a request of the same class.
    private static <T extends S3Request> T in(@Nullable Region region, T request) {
        if (region == null) {
            return request;
        }
        AwsRequestOverrideConfiguration settings = AwsRequestOverrideConfiguration.builder()
                .addPlugin(client -> ((S3ServiceClientConfiguration.Builder) client).region(region))
                .build();
        return (T) request.toBuilder().overrideConfiguration(settings).build();
    }
}
