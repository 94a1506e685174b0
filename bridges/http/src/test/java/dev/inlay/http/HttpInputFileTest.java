package dev.inlay.http;

import static dev.inlay.http.LoopbackServer.partial;
import static dev.inlay.http.LoopbackServer.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.LimitExceededException;
import dev.inlay.concurrent.IoThreads;
import dev.inlay.io.FileChangedException;
import dev.inlay.io.InputFile;
import dev.inlay.io.Retries;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class HttpInputFileTest {
    private static final int SIZE = HttpInputFile.TAIL + 100_000;
    private static final String LONG_AGO = "Wed, 01 Jan 2020 00:00:00 GMT";

    private final LoopbackServer server = new LoopbackServer(noise(SIZE));

    HttpInputFileTest() throws IOException {}

    static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private InputFile open() throws IOException {
        return HttpInputFile.open(server.url());
    }

    private static void assertReads(InputFile file, int from, int to) throws IOException {
        byte[] read = new byte[to - from + 1];
        file.read(from, read, 1, to - from);
        assertThat(Arrays.equals(read, 1, read.length, noise((int) file.length()), from, to))
                .isTrue();
    }

    @Test
    void opensWithOneRequestAndPinsTheOthersToItsETag() throws IOException {
        InputFile file = open();
        assertThat(file.length()).isEqualTo(SIZE);
        assertThat(file.requestCostInBytes()).isPositive();
        assertReads(file, SIZE - 8, SIZE);
        assertReads(file, 99_990, 100_010);
        assertThat(server.sent("Range")).containsExactly("bytes=-1048576", "bytes=99990-99999");
        assertThat(server.sent("If-Match")).containsExactly("-", "\"1\"");
        assertThat(server.sent("Accept-Encoding")).containsOnly("identity");
        assertThatThrownBy(() -> assertReads(file, SIZE - 1, SIZE + 1)).isInstanceOf(EOFException.class);
        IoThreads.upTo(8).forEach(16, part -> assertReads(file, part * 5000, part * 5000 + 70_000));
    }

    @Test
    void failsOnceTheFileIsReplacedOrGone() throws IOException {
        InputFile file = open();
        for (int status : List.of(404, 410, 412, 416)) {
            server.faults.add(status(status));
            assertThatThrownBy(() -> assertReads(file, 0, 10)).isInstanceOf(FileChangedException.class);
        }
        server.headers.put("ETag", "\"2\"");
        assertThatThrownBy(() -> assertReads(file, 0, 10)).isInstanceOf(FileChangedException.class);
        server.headers.put("ETag", "\"1\"");
        server.content = noise(SIZE + 1);
        assertThatThrownBy(() -> assertReads(file, 0, 10)).isInstanceOf(FileChangedException.class);
    }

    @Test
    void pinsToASettledTimeWithoutAStrongETag() throws IOException {
        server.headers.putAll(Map.of("ETag", "W/\"1\"", "Last-Modified", LONG_AGO));
        InputFile file = open();
        assertReads(file, 0, 10);
        assertThat(server.sent("If-Match")).containsOnly("-");
        assertThat(server.sent("If-Unmodified-Since")).containsExactly("-", LONG_AGO);
        server.headers.put("Last-Modified", "Thu, 02 Jan 2020 00:00:00 GMT");
        assertThatThrownBy(() -> assertReads(file, 0, 10)).isInstanceOf(FileChangedException.class);
    }

    @Test
    void downloadsAFileWhoseVersionsCannotBeToldApart() throws IOException {
        String now = DateTimeFormatter.RFC_1123_DATE_TIME.format(ZonedDateTime.now(ZoneOffset.UTC));
        for (Map<String, String> headers :
                List.of(Map.<String, String>of(), Map.of("ETag", "W/\"1\""), Map.of("Last-Modified", now))) {
            server.content = noise(SIZE);
            server.headers.clear();
            server.headers.putAll(headers);
            try (InputFile file = open()) {
                server.content = new byte[SIZE];
                assertReads(file, 0, SIZE);
                assertThat(file.name()).isEqualTo(server.url());
            }
        }
        assertRefusesToDownload("no strong ETag");
    }

    private void assertRefusesToDownload(String reason) {
        assertThatThrownBy(() ->
                        HttpInputFile.open(server.url(), HttpOptions.defaults().withMaxDownloadBytes(SIZE - 1)))
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContainingAll(server.url(), reason);
    }

    @Test
    void downloadsFromAServerThatIgnoresRangesUpToALimit() throws IOException {
        server.knowsRanges = false;
        try (InputFile file = open()) {
            assertReads(file, 0, SIZE);
            assertThat(server.requests).hasSize(2);
        }
        assertRefusesToDownload("ignores range requests");
        server.faults.add(endless -> {
            endless.sendResponseHeaders(200, 0);
            while (true) {
                endless.getResponseBody().write(server.content);
            }
        });
        assertRefusesToDownload("ignores range requests");
    }

    @Test
    void startsADownloadAgainThatBreaksOff() throws IOException {
        server.knowsRanges = false;
        server.content = noise(1000);
        server.faults.add(exchange -> {
            exchange.sendResponseHeaders(200, 1000);
            exchange.getResponseBody().write(new byte[10]);
            exchange.getResponseBody().flush();
            throw new IOException("The server hangs up");
        });
        try (InputFile file = open()) {
            assertThat(file.length()).isEqualTo(1000);
            assertReads(file, 0, 1000);
        }
    }

    @Test
    void readsSmallAndEmptyFilesWithoutAnyValidator() throws IOException {
        server.headers.clear();
        server.content = noise(1000);
        assertReads(open(), 0, 1000);
        assertThat(server.requests).hasSize(1);
        server.content = noise(0);
        try (InputFile empty = open()) {
            assertThat(empty.length()).isZero();
        }
    }

    @Test
    void readsInPartsFromServersThatKnowOnlySomeRanges() throws IOException {
        server.knowsSuffixRanges = false;
        assertReads(open(), SIZE - 8, SIZE);
        assertThat(server.sent("Range").subList(1, 3))
                .containsExactly("bytes=0-0", "bytes=" + (SIZE - 8) + "-" + (SIZE - 1));
        server.knowsSuffixRanges = true;
        server.longestRange = 400_000;
        assertReads(open(), 0, SIZE);
    }

    @Test
    void refusesBytesThatItDidNotAskFor() throws IOException {
        InputFile file = open();
        server.faults.add(partial("bytes 1-10/" + SIZE, 10, 10));
        assertThatThrownBy(() -> assertReads(file, 0, 10)).hasMessageContaining("the server sent 1 to 11");
        for (String range : List.of("nonsense", "bytes 5-4/" + SIZE, "bytes 0-9/*")) {
            server.faults.add(partial(range, 10, 10));
            assertThatThrownBy(() -> assertReads(file, 5, 15)).hasMessageContaining("Content-Range " + range);
        }
        server.knowsRanges = false;
        assertThatThrownBy(() -> assertReads(file, 0, 10)).hasMessageContaining("the server sent 0 to " + SIZE);
        server.headers.put("Content-Range", "bytes 0-" + (SIZE - 1) + "/" + 2 * SIZE);
        assertThatThrownBy(this::open).hasMessageContaining("a part of the file with status 200");
        server.headers.put("Content-Encoding", "gzip");
        assertThatThrownBy(() -> assertReads(file, 0, 10)).hasMessageContaining("Content-Encoding");
        assertThatThrownBy(this::open).hasMessageContaining("Content-Encoding");
    }

    @Test
    void retriesThrottlingAndBrokenBodies() throws IOException {
        server.faults.addAll(List.of(status(429), status(503)));
        InputFile file = open();
        String range = "bytes 0-9/" + SIZE;
        server.faults.addAll(List.of(partial(range, 5, 5), partial(range, 11, 11), exchange -> {
            partial(range, 10, 5).handle(exchange);
            throw new IOException("The server hangs up");
        }));
        assertReads(file, 0, 10);
        assertThat(server.faults).isEmpty();
    }

    @Test
    void retriesWhenTheServerFallsSilentBeforeOrWithinAnAnswer() throws IOException {
        InputFile file = HttpInputFile.open(server.url(), HttpOptions.defaults().withTimeout(Duration.ofMillis(500)));
        server.faults.add(exchange -> awaitStop());
        server.faults.add(exchange -> {
            partial("bytes 0-9/" + SIZE, 10, 5).handle(exchange);
            awaitStop();
        });
        assertReads(file, 0, 10);
        assertThat(server.faults).isEmpty();
    }

    private static void awaitStop() throws IOException {
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException stopped) {
            throw new InterruptedIOException();
        }
    }

    @Test
    void givesUpAfterAFewAttemptsAndAtOnceOnARefusal() {
        server.faults.addAll(List.of(status(403), status(404), status(418)));
        assertThatThrownBy(this::open).isInstanceOf(AccessDeniedException.class);
        assertThatThrownBy(this::open).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(this::open).hasMessageContaining("418");
        server.faults.addAll(Collections.nCopies(100, status(500)));
        assertThatThrownBy(this::open).hasMessageContainingAll(server.url(), "500");
        assertThat(server.requests).hasSize(3 + Retries.MAX_ATTEMPTS);
    }

    @Test
    void failsOnlyTheInterruptedRead() throws IOException {
        InputFile file = open();
        Thread reader = Thread.currentThread();
        server.faults.add(exchange -> {
            partial("bytes 0-9/" + SIZE, 10, 5).handle(exchange);
            reader.interrupt();
            awaitStop();
        });
        assertThatThrownBy(() -> assertReads(file, 0, 10)).isInstanceOf(InterruptedIOException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertReads(file, 0, 10);
    }
}
