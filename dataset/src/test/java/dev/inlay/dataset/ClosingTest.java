package dev.inlay.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.inlay.MemoryBudget;
import dev.inlay.dataset.Fixtures.Row;
import dev.inlay.io.InputFile;
import dev.inlay.io.Storage;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Scans that are left early. */
class ClosingTest {
    private final Storage storage = Storage.inMemory();
    private final MemoryBudget budget = MemoryBudget.ofBytes(1 << 28);
    private final ReadOptions options = ReadOptions.defaults().withThreads(1).withMemoryBudget(budget);
    private final AtomicInteger openFiles = new AtomicInteger();

    @BeforeEach
    void writeSeveralBatches() throws IOException {
        DatasetWriter.to(storage).writeAll(Row.class, Fixtures.rows(0, 100_000, "a"));
    }

    private <T> T counting(Class<T> type, T target) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    Object result = method.invoke(target, arguments);
                    if (result instanceof InputFile file) {
                        openFiles.incrementAndGet();
                        return counting(InputFile.class, file);
                    } else if (target instanceof InputFile && method.getName().equals("close")) {
                        openFiles.decrementAndGet();
                    }
                    return result;
                }));
    }

    @Test
    void closingADatasetClosesTheFileThatFindFirstLeftOpen() throws IOException {
        Stream<Row> rows;
        try (Dataset lake = Dataset.open(counting(Storage.class, storage), options)) {
            rows = lake.scan().where("id >= 7").records(Row.class);
            assertThat(rows.findFirst()).contains(new Row(7, "a"));
            assertThat(openFiles).hasValue(1);
        }
        assertThat(openFiles).hasValue(0);
        assertThat(budget.used()).isZero();
        rows.close();
    }

    @Test
    void closingAReaderEndsItsScansAndFreesTheirMemory() throws IOException {
        BatchReader batches;
        try (ParquetReader file =
                ParquetReader.open(storage.open(Fixtures.files(storage).get(0).key()), options)) {
            batches = file.scan().select("id").batches();
            assertThat(batches.next()).isNotNull();
        }
        assertThat(budget.used()).isZero();
        assertThatIllegalStateException().isThrownBy(batches::next);
    }
}
