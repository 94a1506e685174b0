package dev.inlay.test.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.MemoryBudget;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Spliterator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordStreamTest {
    record Reading(int id, String place, List<Integer> values) {}

    private static final List<Reading> ALL = IntStream.range(0, 60_000)
            .mapToObj(id -> new Reading(id, "place " + id % 7, id % 3 == 0 ? null : List.of(id, -id)))
            .toList();

    @TempDir
    static Path folder;

    private final MemoryBudget budget = MemoryBudget.ofBytes(64 << 20);
    private ParquetReader file;

    @BeforeAll
    static void write() throws IOException {
        ParquetWriter.to(folder.resolve("all")).writeAll(Reading.class, ALL.parallelStream());
    }

    @BeforeEach
    void open() throws IOException {
        file = ParquetReader.open(
                folder.resolve("all"), ReadOptions.defaults().withBatchRows(500).withMemoryBudget(budget));
    }

    @AfterEach
    void everyScanWasReleased() throws IOException {
        assertThat(budget.used()).isZero();
        file.close();
    }

    @Test
    void aStreamThatIsExhaustedNeedsNoClosing() throws IOException {
        List<Reading> iterated = new ArrayList<>();
        file.scan().records(Reading.class).iterator().forEachRemaining(iterated::add);

        assertThat(iterated).isEqualTo(ALL);
        assertThat(file.scan().records(Reading.class).toList()).isEqualTo(ALL);
    }

    @Test
    void closingReleasesAStreamThatWasLeftEarly() throws IOException {
        try (Stream<Reading> records = file.scan().records(Reading.class)) {
            assertThat(records.skip(700).findFirst()).contains(ALL.get(700));
            assertThat(budget.used()).isPositive();
        }
    }

    @Test
    void aParallelStreamKeepsTheOrder() throws IOException {
        assertThat(file.scan().records(Reading.class).parallel().toList()).isEqualTo(ALL);
        try (Stream<Reading> records = file.scan().records(Reading.class)) {
            assertThat(records.parallel().filter(r -> r.id() > 40_000).findFirst())
                    .contains(ALL.get(40_001));
        }
    }

    @Test
    void onlyAFewPiecesAreSplitOffWhileNoOneUsesThem() throws IOException {
        Spliterator<Reading> rest = file.scan().records(Reading.class).spliterator();
        List<Spliterator<Reading>> pieces = new ArrayList<>();
        for (Spliterator<Reading> piece = rest.trySplit(); piece != null; piece = rest.trySplit()) {
            pieces.add(piece);
        }
        assertThat(pieces).hasSize(4);

        pieces.add(rest);
        List<Reading> all = new ArrayList<>();
        pieces.forEach(piece -> piece.forEachRemaining(all::add));
        assertThat(all).isEqualTo(ALL);
    }

    @Test
    void aMisfitHasTheSameRowNumberInParallel() throws IOException {
        record Narrow(short id) {}
        try (Stream<Narrow> records = file.scan().limit(32_769).records(Narrow.class)) {
            assertThatThrownBy(() -> records.parallel().toList())
                    .isInstanceOf(InvalidValueException.class)
                    .hasMessageContaining("Row 32768, column 'id': 32768 does not fit short");
        }
        assertThatThrownBy(() -> file.scan().records(Narrow.class).toList()).hasMessageContaining("Row 32768,");
    }

    @Test
    void theFilterMayUseColumnsThatTheRecordLacks() throws IOException {
        record Id(long id) {}
        assertThat(file.scan().where("place = 'place 3'").offset(1).limit(2).records(Id.class))
                .containsExactly(new Id(10), new Id(17));
    }
}
