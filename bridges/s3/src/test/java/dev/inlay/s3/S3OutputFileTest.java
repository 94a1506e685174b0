package dev.inlay.s3;

import static dev.inlay.io.StorageContract.bytes;
import static dev.inlay.io.StorageContract.noise;
import static dev.inlay.io.StorageContract.text;
import static dev.inlay.io.StorageContract.write;
import static dev.inlay.s3.LoopbackS3.error;
import static dev.inlay.s3.LoopbackS3.lostAnswer;
import static dev.inlay.s3.LoopbackS3.method;
import static dev.inlay.s3.LoopbackS3.query;
import static dev.inlay.s3.LoopbackS3.xml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.MemoryBudget;
import dev.inlay.io.CommitConflictException;
import dev.inlay.io.OutputFile;
import dev.inlay.io.Storage;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.http.SdkHttpRequest;

class S3OutputFileTest {
    private static final byte[] LARGE = noise(PartSizes.SMALLEST + 1);
    private static final Predicate<SdkHttpRequest> COMPLETE = method("POST").and(query("uploadId"));

    private final LoopbackS3 s3 = new LoopbackS3();
    private final Storage storage = S3Storage.of(s3.client, s3.uri(""));
    private final long bookedBefore = MemoryBudget.shared().used();

    @AfterEach
    void leavesNoUploadAndNoMemoryBooked() {
        assertThat(s3.client
                        .listMultipartUploads(list -> list.bucket(s3.bucket))
                        .uploads())
                .isEmpty();
        assertThat(MemoryBudget.shared().used()).isLessThanOrEqualTo(bookedBefore);
    }

    private OutputFile start(byte[] content) throws IOException {
        OutputFile out = S3Storage.outputFile(s3.client, s3.uri("file"), false);
        out.write(content, 0, content.length);
        return out;
    }

    @Test
    void putsAnObjectOfOnePartAtOnce() throws IOException {
        start(new byte[PartSizes.SMALLEST]).commit();
        assertThat(s3.count(method("PUT"))).isEqualTo(1);
        assertThat(s3.count(method("POST"))).isZero();
    }

    @Test
    void streamsALargeObjectInBoundedMemory() throws IOException {
        byte[] content = noise(7 * PartSizes.SMALLEST + 12345);
        OutputFile out = storage.create("file");
        for (int done = 0; done < content.length; done += 999_999) {
            out.write(content, done, Math.min(999_999, content.length - done));
            assertThat(MemoryBudget.shared().used() - bookedBefore)
                    .isBetween(1L, (ObjectUpload.PARTS_IN_FLIGHT + 1L) * PartSizes.SMALLEST);
        }
        out.commit();
        assertThat(s3.count(query("partNumber"))).isEqualTo(8);
        assertThat(Arrays.mismatch(bytes(storage.open("file")), content)).isEqualTo(-1);
    }

    @Test
    void keepsPartsOffTheHeapAmongManyUploadsAndCanSendThemTwice() throws IOException {
        MemoryBudget budget = MemoryBudget.shared();
        List<MemoryBudget.Account> others = new ArrayList<>();
        try {
            while (budget.share() > 1 << 20) {
                others.add(budget.open());
            }
            others.get(0).reserve(budget.limit() / 4, "Other uploads");
            long booked = budget.used();
            s3.inject(1, query("partNumber"), lostAnswer());

            OutputFile out = start(new byte[0]);
            for (int done = 0; done < LARGE.length; done += 10_000) {
                out.write(LARGE, done, Math.min(10_000, LARGE.length - done));
                assertThat(budget.used() - booked).isLessThan(1 << 20);
            }
            out.commit();
        } finally {
            others.forEach(MemoryBudget.Account::close);
        }

        assertThat(Arrays.mismatch(bytes(storage.open("file")), LARGE)).isEqualTo(-1);
    }

    @Test
    void fitsTerabytesIntoTenThousandParts() {
        for (String server : List.of("AmazonS3", "MinIO")) {
            assertThat(IntStream.range(0, 10_000)
                            .mapToLong(PartSizes.of(server)::after)
                            .sum())
                    .isGreaterThan(4_200_000_000_000L);
        }
        assertThat(IntStream.range(0, 5500).map(PartSizes.of("")::after).distinct())
                .hasSize(1);
        assertThat(IntStream.range(0, 10_000)
                        .map(PartSizes.of("cloudflare")::after)
                        .distinct())
                .hasSize(1);
    }

    @Test
    void sendsR2PartsOfOneSizeFromTheFirst() throws IOException {
        s3.inject(1, query("uploads"), LoopbackS3.header("Server", "cloudflare"));
        byte[] content = noise((64 << 20) + 5);
        start(content).commit();
        assertThat(s3.requests.stream().filter(query("partNumber")))
                .map(part ->
                        part.firstMatchingHeader("x-amz-decoded-content-length").orElseThrow())
                .containsExactlyInAnyOrder("67108864", "5");
        assertThat(Arrays.mismatch(bytes(storage.open("file")), content)).isEqualTo(-1);
    }

    @Test
    void uploadsAgainAfterAConflictOnCompletion() throws IOException {
        s3.inject(2, COMPLETE, error(409, "ConditionalRequestConflict"));
        start(LARGE).commit();
        assertThat(s3.requests.stream().filter(COMPLETE))
                .map(complete -> complete.rawQueryParameters().get("uploadId"))
                .hasSize(3)
                .doesNotHaveDuplicates();
        assertThat(Arrays.mismatch(bytes(storage.open("file")), LARGE)).isEqualTo(-1);

        S3Key source = S3Key.parse(s3.client, s3.uri("file"));
        s3.inject(1, COMPLETE, error(409, "ConditionalRequestConflict"));
        new ServerCopy(source, source.resolve("-copy")).run(5 << 20);
        assertThat(s3.count(query("uploads"))).isEqualTo(2);
        assertThat(Arrays.mismatch(bytes(storage.open("file-copy")), LARGE)).isEqualTo(-1);
    }

    @Test
    void givesUpAfterRepeatedConflicts() throws IOException {
        s3.inject(100, COMPLETE, error(409, "ConditionalRequestConflict"));
        assertThatThrownBy(start(LARGE)::commit).isInstanceOf(CommitConflictException.class);
        assertThat(storage.list("")).isEmpty();
    }

    @Test
    void abortsTheUploadOfAFileThatWasDropped() throws Exception {
        start(LARGE);
        for (int i = 0; i < 200 && MemoryBudget.shared().used() > bookedBefore; i++) {
            System.gc();
            Thread.sleep(20);
        }
        assertThat(s3.count(method("DELETE").and(query("uploadId")))).isEqualTo(1);
    }

    @Test
    void abortsEvenWhenInterrupted() throws IOException {
        OutputFile out = start(LARGE);
        Thread.currentThread().interrupt();
        out.abort();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(storage.list("")).isEmpty();
    }

    @Test
    void neverCompletesAfterAFailedPart() throws IOException {
        s3.inject(1, query("partNumber"), error(400, "BadDigest"));
        assertThatThrownBy(start(LARGE)::commit).hasMessageContaining("BadDigest");
        assertThat(s3.count(COMPLETE)).isZero();
    }

    @Test
    void seesAnErrorInTheBodyOfASuccessfulCompletion() throws IOException {
        s3.inject(100, COMPLETE, error(200, "InternalError"));
        assertThatThrownBy(start(LARGE)::commit).hasMessageContaining("InternalError");
        assertThat(storage.list("")).isEmpty();
    }

    @Test
    void repeatsACompletionThatWasNotConfirmed() throws IOException {
        s3.inject(1, COMPLETE, xml(200, "<CompleteMultipartUploadResult/>"));
        start(LARGE).commit();
        assertThat(storage.find("file").orElseThrow().size()).isEqualTo(LARGE.length);
    }

    @Test
    void knowsItsOwnObjectAfterALostAnswer() throws IOException {
        s3.inject(1, method("PUT"), lostAnswer());
        write(storage.create("small"), "mine").commit();
        s3.inject(1, COMPLETE, lostAnswer());
        start(LARGE).commit();
        assertThat(storage.list("")).extracting(Storage.Entry::size).containsExactly((long) LARGE.length, 4L);
    }

    @Test
    void neverCompletesOverAnObjectThatAppearedMeanwhile() throws IOException {
        OutputFile late = start(LARGE);
        write(storage.create("file"), "first").commit();
        assertThatThrownBy(late::commit).isInstanceOf(FileAlreadyExistsException.class);
        assertThatThrownBy(() -> start(LARGE)).isInstanceOf(FileAlreadyExistsException.class);
        assertThat(text(storage.open("file"))).isEqualTo("first");
        write(S3Storage.outputFile(s3.client, s3.uri("file"), true), "second").commit();
        assertThat(text(storage.open("file"))).isEqualTo("second");
    }

    @Test
    void copiesOnTheServerWholeOrInParts() throws IOException {
        start(LARGE).commit();
        S3Key source = S3Key.parse(s3.client, s3.uri("file"));
        s3.inject(1, method("PUT"), lostAnswer());
        storage.copy("file", "whole");
        new ServerCopy(source, source.resolve("-parts")).run(5 << 20);
        assertThat(s3.count(method("GET"))).isZero();
        assertThat(s3.count(query("partNumber"))).isEqualTo(2);
        assertThatThrownBy(() -> new ServerCopy(source, source.resolve("-parts")).run(5 << 20))
                .isInstanceOf(FileAlreadyExistsException.class);
        for (String key : List.of("whole", "file-parts")) {
            assertThat(Arrays.mismatch(bytes(storage.open(key)), LARGE)).isEqualTo(-1);
        }
    }

    @Test
    void writesForARoleThatMayNotRead() throws IOException {
        s3.inject(1, method("HEAD"), error(403, "AccessDenied"));
        write(storage.create("file"), "rows").commit();
        assertThat(text(storage.open("file"))).isEqualTo("rows");
    }
}
