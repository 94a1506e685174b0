package dev.inlay.writer;

import static dev.inlay.writer.Written.DEFAULTS;
import static dev.inlay.writer.Written.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.MemoryBudget;
import dev.inlay.SchemaException;
import dev.inlay.metadata.SortingColumn;
import dev.inlay.vector.Batch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SortedFileTest {
    record Point(Integer x, int y) {}

    private final ByteArrayOutputStream stream = new ByteArrayOutputStream();

    @TempDir
    Path folder;

    private List<?> rows() throws IOException {
        return new Written(stream.toByteArray()).rows();
    }

    @Test
    void theSortIsStableAndRecorded() throws IOException {
        Random random = new Random(1);
        List<Point> points = new ArrayList<>();
        for (int i = 0; i < 5000; i++) {
            points.add(new Point(i % 7 == 0 ? null : random.nextInt(20), i));
        }
        WrittenFile file = ParquetWriter.to(stream)
                .sortBy(List.of(SortKey.descending("x").withNullsFirst()))
                .writeAll(Point.class, points)
                .get(0);

        points.sort(Comparator.comparing(Point::x, Comparator.nullsFirst(Comparator.reverseOrder())));
        ByteArrayOutputStream expected = new ByteArrayOutputStream();
        ParquetWriter.to(expected).writeAll(Point.class, points);
        assertThat(rows()).isEqualTo(new Written(expected.toByteArray()).rows());
        assertThat(file.metadata().rowGroups().get(0).sortingColumns())
                .containsExactly(new SortingColumn(0, true, true));
    }

    @Test
    void rowsBeyondTheBudgetSpill() throws IOException {
        MemoryBudget budget = MemoryBudget.ofBytes(4 << 20);
        Batch rows = longs(LongStream.range(0, 300_000).map(i -> i * 7919 % 300_000));
        WriteOptions options = DEFAULTS.withMemoryBudget(budget);
        BatchWriter nowhere = ParquetWriter.to(stream, options)
                .sortBy("c")
                .spillTo(folder.resolve("absent"))
                .batches(rows.schema());
        assertThatThrownBy(() -> nowhere.write(rows)).hasMessageContaining("spillTo");
        assertThat(budget.used()).isZero();

        stream.reset();
        try (BatchWriter out =
                ParquetWriter.to(stream, options).sortBy("c").spillTo(folder).batches(rows.schema())) {
            out.write(rows);
            assertThat(out.estimatedBytes()).isPositive();
            out.commit();
        }
        assertThat(rows()).isEqualTo(Written.rows(longs(LongStream.range(0, 300_000))));
        assertThat(budget.used()).isZero();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aZOrderClustersBothColumns() throws IOException {
        List<Point> points = new ArrayList<>();
        for (int i = 0; i < 64 * 64; i++) {
            points.add(new Point(i / 64, i % 64));
        }
        Collections.shuffle(points, new Random(1));
        WrittenFile file = ParquetWriter.to(stream, DEFAULTS.withRowGroupRows(1024))
                .zOrderBy("x", "y")
                .writeAll(Point.class, points)
                .get(0);

        assertThat(file.metadata().keyValues()).containsEntry("inlay.zorder", "x,y");
        assertThat(file.metadata().rowGroups())
                .hasSize(4)
                .flatMap(group -> group.chunks())
                .allSatisfy(chunk -> assertThat((Integer) chunk.statistics().max()
                                - (Integer) chunk.statistics().min())
                        .isEqualTo(31));
    }

    @Test
    void withoutRowsThereIsStillAFile() throws IOException {
        assertThat(ParquetWriter.to(stream)
                        .sortBy("x")
                        .writeAll(Point.class, List.of())
                        .get(0)
                        .metadata()
                        .rowCount())
                .isZero();
        assertThat(ParquetWriter.to(stream).zOrderBy("x", "y").writeAll(Point.class, List.of()))
                .hasSize(1);
    }

    @Test
    void metadataArrivesAndRowGroupsDoNotEndEarly() throws IOException {
        try (RecordWriter<Point> out = ParquetWriter.to(stream).sortBy("x").records(Point.class)) {
            out.write(new Point(2, 0));
            out.endRowGroup();
            out.write(new Point(1, 0));
            out.putMetadata("offset", "2");
            WrittenFile file = out.commit().get(0);
            assertThat(file.metadata().keyValues()).containsEntry("offset", "2");
            assertThat(file.metadata().rowGroups()).hasSize(1);
        }
    }

    @Test
    void whatCannotBeSortedLeavesNoFile() {
        ParquetWriter target = ParquetWriter.to(folder.resolve("f.parquet"));
        assertThatThrownBy(() -> target.sortBy("z").records(Point.class)).isInstanceOf(SchemaException.class);
        assertThatIllegalStateException()
                .isThrownBy(() ->
                        target.sortBy("c").rowGroups(longs(LongStream.of(1)).schema()));
        assertThat(folder).isEmptyDirectory();
    }
}
