package dev.inlay.s3;

import static dev.inlay.io.StorageContract.bytes;
import static dev.inlay.io.StorageContract.noise;
import static dev.inlay.s3.LoopbackS3.answer;
import static dev.inlay.s3.LoopbackS3.body;
import static dev.inlay.s3.LoopbackS3.error;
import static dev.inlay.s3.LoopbackS3.header;
import static dev.inlay.s3.LoopbackS3.lostAnswer;
import static dev.inlay.s3.LoopbackS3.method;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.io.FileChangedException;
import dev.inlay.io.InputFile;
import dev.inlay.io.Retries;
import dev.inlay.io.Storage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.file.AccessDeniedException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpResponse;

class S3InputFileTest {
    private final LoopbackS3 s3 = new LoopbackS3();
    private final byte[] content = noise(S3InputFile.TAIL + 1000);
    private InputFile file;

    @BeforeEach
    void open() throws IOException {
        put(content);
        s3.requests.clear();
        file = S3Storage.inputFile(s3.client, s3.uri("file"));
    }

    private void put(byte[] bytes) {
        s3.client.putObject(put -> put.bucket(s3.bucket).key("file"), RequestBody.fromBytes(bytes));
    }

    private void assertReads(int from, int to) throws IOException {
        byte[] read = new byte[to - from];
        file.read(from, read, 0, read.length);
        assertThat(read).isEqualTo(Arrays.copyOfRange(content, from, to));
    }

    @Test
    void getsLengthAndTailFromOneRequest() throws IOException {
        assertThat(file.length()).isEqualTo(content.length);
        assertThat(file.requestCostInBytes()).isPositive();
        assertReads(content.length - 8, content.length);
        assertReads(1000, 2000);
        assertThat(s3.requests).hasSize(1);
        assertReads(990, 1010);
        assertThat(s3.requests.get(1).firstMatchingHeader("Range")).contains("bytes=990-999");
    }

    @Test
    void opensAListedObjectWithoutARequest() throws IOException {
        Storage storage = S3Storage.of(s3.client, s3.uri(""));
        Storage.Entry listed = storage.list("").get(0);
        s3.requests.clear();
        file = storage.open(listed);
        assertThat(s3.requests).isEmpty();
        assertReads(content.length - 5000, content.length);
        assertReads(content.length - 4000, content.length - 8);
        assertThat(s3.requests.get(0).firstMatchingHeader("Range"))
                .contains("bytes=" + (content.length - 5000) + "-" + (content.length - 1));
        assertThat(s3.requests).hasSize(1);
    }

    @Test
    void failsOnceTheObjectIsReplaced() {
        put(new byte[content.length]);
        assertThatThrownBy(() -> assertReads(0, 10)).isInstanceOf(FileChangedException.class);
        assertThat(s3.count(request -> request.firstMatchingHeader("If-Match").isPresent()))
                .isEqualTo(1);
    }

    @Test
    void noticesAServerThatIgnoresTheCondition() {
        s3.inject(1, method("GET"), header("ETag", "\"other\""));
        assertThatThrownBy(() -> assertReads(0, 10)).isInstanceOf(FileChangedException.class);
    }

    @Test
    void refusesAnotherRangeThanItAskedFor() {
        s3.inject(1, method("GET"), header("Content-Range", "bytes 1-10/" + content.length));
        assertThatThrownBy(() -> assertReads(0, 10)).hasMessageContaining("the server sent 1 to 11");
        s3.inject(1, method("GET"), header("Content-Range", "nonsense"));
        assertThatThrownBy(() -> assertReads(0, 10)).hasMessageContaining("Content-Range nonsense");
    }

    @Test
    void refusesTheWholeObjectInPlaceOfARange() {
        s3.inject(1, method("GET"), server -> {
            HttpExecuteResponse real = server.call();
            body(real);
            SdkHttpResponse whole = real.httpResponse().toBuilder()
                    .statusCode(200)
                    .removeHeader("Content-Range")
                    .putHeader("Content-Length", Integer.toString(content.length))
                    .build();
            return answer(whole, new ByteArrayInputStream(content));
        });
        assertThatThrownBy(() -> assertReads(5, 10)).hasMessageContaining("the server sent 0 to " + content.length);
    }

    @Test
    void retriesThrottlingServerErrorsAndBrokenBodies() throws IOException {
        LoopbackS3.Fault cutShort = server -> {
            HttpExecuteResponse real = server.call();
            return answer(real.httpResponse(), new ByteArrayInputStream(body(real), 0, 5));
        };
        LoopbackS3.Fault reset = server -> {
            HttpExecuteResponse real = server.call();
            body(real);
            InputStream closed = InputStream.nullInputStream();
            closed.close();
            return answer(real.httpResponse(), closed);
        };
        for (LoopbackS3.Fault fault :
                List.of(error(503, "SlowDown"), error(500, "InternalError"), lostAnswer(), cutShort, reset)) {
            s3.inject(1, method("GET"), fault);
            file = S3Storage.inputFile(s3.client, s3.uri("file"));
            s3.inject(2, method("GET"), fault);
            assertReads(0, 2000);
            assertThat(s3.requests).hasSize(3);
        }
    }

    @Test
    void retriesAnAttemptThatTheClientTimedOut() throws IOException {
        s3.inject(1, method("GET"), server -> {
            throw new SocketTimeoutException("Read timed out");
        });
        assertReads(0, 10);
        assertThat(s3.requests).hasSize(2);

        int[] attempts = {0};
        assertThatThrownBy(() -> Requests.send("file", () -> {
                    attempts[0]++;
                    throw ApiCallAttemptTimeoutException.create(5);
                }))
                .isInstanceOf(IOException.class);
        assertThat(attempts[0]).isEqualTo(Retries.MAX_ATTEMPTS);
    }

    @Test
    void givesUpAfterAFewAttempts() {
        s3.inject(100, method("GET"), error(503, "SlowDown"));
        assertThatThrownBy(() -> assertReads(0, 10))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll(s3.uri("file"), "SlowDown");
        assertThat(s3.requests).hasSize(Retries.MAX_ATTEMPTS);
    }

    @Test
    void doesNotRetryARefusal() {
        s3.inject(100, method("GET"), error(403, "AccessDenied"));
        assertThatThrownBy(() -> assertReads(0, 10)).isInstanceOf(AccessDeniedException.class);
        assertThat(s3.requests).hasSize(1);
    }

    @Test
    void failsOnlyTheInterruptedRead() throws IOException {
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> assertReads(0, 10)).isInstanceOf(InterruptedIOException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertReads(0, 10);
    }
}
