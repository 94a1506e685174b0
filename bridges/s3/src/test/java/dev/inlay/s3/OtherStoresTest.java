package dev.inlay.s3;

import static dev.inlay.s3.LoopbackS3.error;
import static dev.inlay.s3.LoopbackS3.method;
import static dev.inlay.s3.LoopbackS3.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.dataset.Compaction;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.dataset.SaveMode;
import dev.inlay.io.Storage;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;

/** Stores that differ from the one that the client expects. */
class OtherStoresTest {
    record Row(long id) {}

    private final LoopbackS3 s3 = new LoopbackS3();

    private Storage lake() {
        return S3Storage.of(s3.client, s3.uri("lake/"));
    }

    private static void write(Storage lake, SaveMode mode, long id) throws IOException {
        DatasetWriter.to(lake).mode(mode).writeAll(Row.class, List.of(new Row(id)));
    }

    private static long count(Storage lake) throws IOException {
        try (Dataset dataset = Dataset.open(lake)) {
            return dataset.scan().count();
        }
    }

    private void answer(Predicate<SdkHttpRequest> kind, LoopbackS3.Fault fault) {
        s3.quirk = request -> kind.test(request) ? Optional.of(fault) : Optional.empty();
        s3.requests.clear();
    }

    private static LoopbackS3.Fault headers(int status, String name, String value) {
        return server -> LoopbackS3.answer(
                SdkHttpResponse.builder()
                        .statusCode(status)
                        .putHeader(name, value)
                        .build(),
                InputStream.nullInputStream());
    }

    @ParameterizedTest
    @CsvSource({"400,MissingContentMD5", "501,NotImplemented"})
    void objectsAreDeletedOneByOneWhereBatchesAreRefused(int status, String code) throws IOException {
        answer(query("delete"), error(status, code));
        Storage lake = lake();
        write(lake, SaveMode.APPEND, 1);
        write(lake, SaveMode.OVERWRITE, 2);
        write(lake, SaveMode.APPEND, 3);
        Compaction.of(lake).run();
        assertThat(count(lake)).isEqualTo(2);
        assertThat(lake.listRecursively("")).hasSize(2);
        assertThat(s3.count(query("delete"))).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"If-None-Match,200", "If-Match,200", "If-None-Match,501", "If-Match,501"})
    void aStoreWithoutConditionalWritesIsRefusedBeforeAnyChange(String condition, int status) throws IOException {
        write(lake(), SaveMode.APPEND, 1);
        write(lake(), SaveMode.APPEND, 2);
        List<Storage.Entry> before = lake().listRecursively("");
        answer(
                method("PUT")
                        .and(request -> request.firstMatchingHeader(condition).isPresent()),
                status == 501
                        ? error(status, "NotImplemented")
                        : server -> {
                            LoopbackS3.body(server.call());
                            return headers(status, "ETag", "\"accepted\"").answer(server);
                        });
        assertThatThrownBy(() -> write(lake(), SaveMode.OVERWRITE, 3))
                .hasMessageContainingAll(s3.uri("lake/"), "does not honour If-None-Match");
        assertThatThrownBy(() -> Compaction.of(lake()).run()).hasMessageContaining("does not honour");
        assertThat(lake().listRecursively("")).isEqualTo(before);
        assertThat(count(lake())).isEqualTo(2);
    }

    @Test
    void listingsCarryEveryCharacterOfAKey() throws IOException {
        List<String> keys = List.of("k=a b+c/%41", "k=é/x&y");
        for (String key : keys) {
            lake().stage(key).commit();
        }
        assertThat(lake().listRecursively("")).map(Storage.Entry::key).isEqualTo(keys);
        assertThat(lake().list("")).map(Storage.Entry::key).containsExactly("k=a b+c/", "k=é/");

        answer(
                query("encoding-type"),
                LoopbackS3.xml(
                        200,
                        "<ListBucketResult><EncodingType>url</EncodingType><Contents><Key>lake/a%01%0Db+c</Key>"
                                + "<Size>1</Size><ETag>e</ETag><LastModified>2020-01-01T00:00:00Z</LastModified>"
                                + "</Contents></ListBucketResult>"));
        assertThat(lake().list("")).map(Storage.Entry::key).containsExactly("a\u0001\rb c");
    }

    @ParameterizedTest
    @ValueSource(ints = {301, 400})
    void aBucketInAnotherRegionCostsOneRequestMore(int status) throws IOException {
        Predicate<SdkHttpRequest> astray = request ->
                !request.firstMatchingHeader("Authorization").orElseThrow().contains("/eu-south-1/");
        answer(astray, headers(status, "x-amz-bucket-region", "eu-south-1"));
        ParquetWriter.to(S3Storage.outputFile(s3.client, s3.uri("lake/first"), true))
                .writeAll(Row.class, List.of(new Row(1)));
        write(lake(), SaveMode.APPEND, 2);
        assertThat(count(lake())).isEqualTo(2);
        assertThat(s3.count(astray)).isEqualTo(1);
        assertThat(s3.requests).allMatch(request -> request.host().equals("127.0.0.1"));
    }
}
