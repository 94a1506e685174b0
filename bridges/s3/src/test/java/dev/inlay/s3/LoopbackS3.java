package dev.inlay.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Predicate;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.blobstore.ForwardingBlobStore;
import org.gaul.s3proxy.nio2blob.TransientNio2BlobStore;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.apache5.ProxyConfiguration;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/**
 * A new bucket on an S3 server in this process, and a client whose HTTP exchanges a test can watch and change. The
 * client does not retry, so every retry seen is Inlay's.
 */
final class LoopbackS3 implements SdkHttpClient {
    private static final URI ENDPOINT = startServer();
    private static final SdkHttpClient HTTP = Apache5HttpClient.builder()
            .proxyConfiguration(ProxyConfiguration.builder()
                    .useSystemPropertyValues(false)
                    .useEnvironmentVariableValues(false)
                    .build())
            .build();

    /** Stands between the client and the server. */
    interface Fault {
        HttpExecuteResponse answer(ExecutableHttpRequest server) throws IOException;
    }

    final String bucket = "b-" + UUID.randomUUID();
    final List<SdkHttpRequest> requests = new CopyOnWriteArrayList<>();
    final S3Client client = S3Client.builder()
            .endpointOverride(ENDPOINT)
            .forcePathStyle(true)
            .region(Region.US_EAST_1)
            .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("dummy", "dummy")))
            .overrideConfiguration(settings -> settings.retryStrategy(AwsRetryStrategy.doNotRetry())
                    .defaultProfileFile(ProfileFile.aggregator().build()))
            .httpClient(this)
            .build();

    /** Stands in for the server wherever it has an answer, as a store of another make. */
    volatile Function<SdkHttpRequest, Optional<Fault>> quirk = any -> Optional.empty();

    private Predicate<SdkHttpRequest> target = any -> false;
    private Fault fault;
    private int remaining;

    LoopbackS3() {
        client.createBucket(create -> create.bucket(bucket));
        requests.clear();
    }

    private static URI startServer() {
        S3Proxy server = S3Proxy.builder()
                .blobStore(new WholeListings())
                .endpoint(URI.create("http://127.0.0.1:0"))
                .awsAuthentication(AuthenticationType.AWS_V2_OR_V4, "dummy", "dummy")
                .build();
        try {
            server.start();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        return URI.create("http://127.0.0.1:" + server.getPort());
    }

    /** Unlike S3, the store may list an object that is half written or half deleted, with no ETag. It is then asked again. */
    private static final class WholeListings extends ForwardingBlobStore {
        WholeListings() {
            super(new TransientNio2BlobStore());
        }

        @Override
        public ListObjectsV2Response list(ListObjectsV2Request request) {
            ListObjectsV2Response page = super.list(request);
            for (int attempts = 100; attempts > 0 && hasHalfObject(page); attempts--) {
                LockSupport.parkNanos(5_000_000);
                page = super.list(request);
            }
            return page;
        }

        private static boolean hasHalfObject(ListObjectsV2Response page) {
            return page.contents().stream()
                    .anyMatch(object -> !object.key().endsWith("/")
                            && (object.eTag() == null || object.eTag().isEmpty()));
        }
    }

    String uri(String key) {
        return "s3://" + bucket + "/" + key;
    }

    /** Applies a fault to the next {@code times} requests that match, and starts counting requests anew. */
    synchronized void inject(int times, Predicate<SdkHttpRequest> target, Fault fault) {
        this.remaining = times;
        this.target = target;
        this.fault = fault;
        requests.clear();
    }

    long count(Predicate<SdkHttpRequest> kind) {
        return requests.stream().filter(kind).count();
    }

    static Predicate<SdkHttpRequest> method(String name) {
        return request -> request.method().name().equals(name);
    }

    static Predicate<SdkHttpRequest> query(String parameter) {
        return request -> request.rawQueryParameters().containsKey(parameter);
    }

    static HttpExecuteResponse answer(SdkHttpResponse head, InputStream body) {
        return HttpExecuteResponse.builder()
                .response(head)
                .responseBody(AbortableInputStream.create(body))
                .build();
    }

    static Fault xml(int status, String body) {
        return server -> answer(
                SdkHttpResponse.builder().statusCode(status).build(), new ByteArrayInputStream(body.getBytes(UTF_8)));
    }

    static Fault error(int status, String code) {
        return xml(status, "<Error><Code>" + code + "</Code><Message>" + code + "</Message></Error>");
    }

    static Fault header(String name, String value) {
        return server -> {
            HttpExecuteResponse real = server.call();
            return HttpExecuteResponse.builder()
                    .response(real.httpResponse().toBuilder()
                            .putHeader(name, value)
                            .build())
                    .responseBody(real.responseBody().orElse(null))
                    .build();
        };
    }

    /** The server does the work, and its answer never arrives. */
    static Fault lostAnswer() {
        return server -> {
            body(server.call());
            throw new IOException("Connection reset");
        };
    }

    static byte[] body(HttpExecuteResponse response) throws IOException {
        try (InputStream body = response.responseBody().orElse(AbortableInputStream.createEmpty())) {
            return body.readAllBytes();
        }
    }

    @Override
    public synchronized ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
        requests.add(request.httpRequest());
        ExecutableHttpRequest server = HTTP.prepareRequest(request);
        Fault chosen = target.test(request.httpRequest()) && remaining-- > 0
                ? fault
                : quirk.apply(request.httpRequest()).orElse(null);
        if (chosen == null) {
            return server;
        }
        return new ExecutableHttpRequest() {
            @Override
            public HttpExecuteResponse call() throws IOException {
                return chosen.answer(server);
            }

            @Override
            public void abort() {
                server.abort();
            }
        };
    }

    @Override
    public void close() {
        // The connections are shared by all tests.
    }
}
