package dev.inlay.s3;

import static dev.inlay.io.StorageContract.write;
import static dev.inlay.s3.LoopbackS3.header;
import static dev.inlay.s3.LoopbackS3.lostAnswer;
import static dev.inlay.s3.LoopbackS3.method;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.io.LockLostException;
import dev.inlay.io.Storage;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class LeaseTest {
    private final LoopbackS3 s3 = new LoopbackS3();
    private final S3Storage storage = S3Storage.of(s3.client, s3.uri(""));

    private void moveServerClock(int seconds) {
        ZonedDateTime later = ZonedDateTime.now(ZoneOffset.UTC).plusSeconds(seconds);
        s3.inject(1, method("HEAD"), header("Date", DateTimeFormatter.RFC_1123_DATE_TIME.format(later)));
    }

    @Test
    void passesToAnotherOnlyOnceItRanOutByTheServersClock() throws IOException {
        Storage.Lock stalled = storage.tryLock("lock").orElseThrow();
        moveServerClock(30);
        assertThat(storage.withLease(Duration.ofSeconds(1)).tryLock("lock")).isEmpty();
        moveServerClock(90);
        try (Storage.Lock next = storage.tryLock("lock").orElseThrow()) {
            assertThatThrownBy(stalled::check).isInstanceOf(LockLostException.class);
            stalled.close();
            next.check();
        }
    }

    @Test
    void neverTakesOverAnObjectThatIsNoLease() throws IOException {
        write(storage.create("data"), "rows").commit();
        moveServerClock(100_000);
        assertThat(storage.tryLock("data")).isEmpty();
    }

    @Test
    void renewsItselfInTheBackground() throws Exception {
        try (Storage.Lock lock =
                storage.withLease(Duration.ofSeconds(1)).tryLock("lock").orElseThrow()) {
            CountDownLatch renewals = new CountDownLatch(2);
            s3.inject(2, method("PUT"), server -> {
                renewals.countDown();
                return server.call();
            });
            assertThat(renewals.await(1, TimeUnit.MINUTES)).isTrue();
            lock.check();
        }
    }

    @Test
    void survivesLostAnswersAndIsReleasedByAnInterruptedThread() throws IOException {
        s3.inject(1, method("PUT"), lostAnswer());
        Storage.Lock lock = storage.tryLock("lock").orElseThrow();
        s3.inject(1, method("PUT"), lostAnswer());
        lock.check();
        Thread.currentThread().interrupt();
        lock.close();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(storage.list("")).isEmpty();
    }
}
