package dev.inlay.codec.jni;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.inlay.CorruptFileException;
import dev.inlay.MemoryBudget;
import dev.inlay.codec.Compression;
import dev.inlay.codec.NativeBuffers;
import dev.inlay.heap.JobQueue;
import dev.inlay.metadata.CompressionCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NativeBuffersTest {
    private static final byte[] PAGE = Pages.sample(1, 100_000);

    private final MemoryBudget.Account memory = MemoryBudget.shared().open();
    private final List<JobQueue.Job> jobs = new ArrayList<>();

    @BeforeEach
    void arraysHoldUpCollections() {
        assumeTrue(Runtime.version().feature() < 25);
    }

    @Test
    void everyCodecGivesTheSameBytesInACrowd() {
        List<byte[]> alone = Pages.WRITTEN.stream()
                .map(compression -> Pages.compress(compression, PAGE))
                .toList();

        for (int i = 0; i < alone.size(); i++) {
            CompressionCodec codec = Pages.WRITTEN.get(i).codec();
            byte[] stored = alone.get(i);
            crowd();

            assertThat(Pages.compress(Pages.WRITTEN.get(i), PAGE)).isEqualTo(stored);
            assertThat(Pages.decompress(codec, stored, PAGE.length)).isEqualTo(PAGE);
            assertThatThrownBy(() -> Pages.decompress(codec, stored, PAGE.length - 1))
                    .isInstanceOf(CorruptFileException.class);
            assertThatThrownBy(() -> Pages.decompress(codec, Arrays.copyOf(stored, 500), PAGE.length))
                    .isInstanceOf(CorruptFileException.class);
        }
    }

    @Test
    void allMembersOfAGzipPageAreReadInACrowd() {
        byte[] member = Pages.compress(Compression.GZIP, PAGE);
        crowd();

        assertThat(Pages.decompress(CompressionCodec.GZIP, Pages.concat(member, member), 2 * PAGE.length))
                .isEqualTo(Pages.concat(PAGE, PAGE));
    }

    @Test
    void pagesOfAnySizeAreCopiedOnceThereAreTwoJobs() {
        crowd();

        for (int size : new int[] {0, 1, 3 << 20, 100, 20 << 20}) {
            try (NativeBuffers call = new NativeBuffers(PAGE, 0, 1, new byte[size], 0, size)) {
                assertThat(call.in.isDirect() && call.out.isDirect()).isTrue();
            }
        }
    }

    private void crowd() {
        jobs.add(JobQueue.SHARED.openScan(memory));
        jobs.add(JobQueue.SHARED.openWriter(memory));
    }

    @AfterEach
    void closeJobs() {
        jobs.forEach(JobQueue.Job::close);
        memory.close();
    }
}
