package dev.inlay.benchmarks.engines;

import static java.util.stream.Collectors.joining;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.dataset.Dataset;
import dev.inlay.reader.ParquetReader;
import dev.inlay.s3.S3Storage;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * The engines that read a file, or a folder if the URI ends with a slash, from a {@link SlowS3Server}. Each is given the
 * endpoint, the region and dummy credentials, so that it looks for none. Connections outlast the runs.
 */
public final class S3Readers {
    public static final String REGION = "us-east-1";
    public static final String DUMMY_KEY = "dummy";

    /** As many as the AWS SDK has connections, which is Inlay's limit. */
    private static final String REQUESTS_AT_ONCE = "50";

    /** An engine that reads from S3. */
    public interface Engine {
        Operation read(URI endpoint, String uri, Query query) throws Exception;
    }

    private S3Readers() {}

    public static Operation inlay(URI endpoint, String uri, Query query) {
        S3Client client = S3Client.builder()
                .endpointOverride(endpoint)
                .forcePathStyle(true)
                .region(Region.of(REGION))
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(DUMMY_KEY, DUMMY_KEY)))
                .defaultsMode(DefaultsMode.LEGACY)
                .overrideConfiguration(settings ->
                        settings.defaultProfileFile(ProfileFile.aggregator().build()))
                .build();
        return new Operation() {
            @Override
            public Checksum run() throws IOException {
                if (uri.endsWith("/")) {
                    try (Dataset dataset = Dataset.open(S3Storage.of(client, uri))) {
                        return InlayReader.read(dataset.scan(), query);
                    }
                }
                try (ParquetReader file = ParquetReader.open(S3Storage.inputFile(client, uri))) {
                    return InlayReader.read(file.scan(), query);
                }
            }

            @Override
            public void close() {
                client.close();
            }
        };
    }

    /** Polars as it comes. It sizes its look-ahead by the number of cores. */
    public static Operation polars(URI endpoint, String uri, Query query) throws IOException {
        return polars(endpoint, uri, query, Map.of());
    }

    /** Polars with as many requests, files and row groups under way as Inlay may have. */
    public static Operation tunedPolars(URI endpoint, String uri, Query query) throws IOException {
        return polars(
                endpoint,
                uri,
                query,
                Map.of(
                        "POLARS_CONCURRENCY_BUDGET", REQUESTS_AT_ONCE,
                        "POLARS_MAX_CONCURRENT_SCANS", REQUESTS_AT_ONCE,
                        "POLARS_NUM_READERS_PRE_INIT", REQUESTS_AT_ONCE,
                        "POLARS_ROW_GROUP_PREFETCH_SIZE", REQUESTS_AT_ONCE));
    }

    private static Operation polars(URI endpoint, String uri, Query query, Map<String, String> tuning)
            throws IOException {
        Map<String, String> access = Map.of(
                "aws_endpoint_url", endpoint.toString(),
                "aws_allow_http", "true",
                "aws_region", REGION,
                "aws_access_key_id", DUMMY_KEY,
                "aws_secret_access_key", DUMMY_KEY);
        // Polars also builds its client from the environment, which must therefore say the same.
        Map<String, String> environment = new HashMap<>(tuning);
        access.forEach((name, value) -> environment.put(name.toUpperCase(Locale.ROOT), value));
        environment.put("AWS_METADATA_ENDPOINT", endpoint.toString());
        environment.put("NO_PROXY", endpoint.getHost());
        String options = access.entrySet().stream()
                .map(option -> option.getKey() + ": " + Polars.quote(option.getValue()))
                .collect(joining(", "));
        String frame = "pl.scanParquet(" + Polars.quote(uri.endsWith("/") ? uri + "*.parquet" : uri)
                + ", {cache: false, cloudOptions: {" + options + "}})";
        return Polars.read(frame, query, environment);
    }
}
