package dev.inlay.test.records;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.dataset.Dataset;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.RowCursor;
import dev.inlay.reader.Scan;
import dev.inlay.record.FieldId;
import dev.inlay.record.MayBeMissing;
import dev.inlay.record.Name;
import dev.inlay.record.RecordType;
import dev.inlay.schema.Schema;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A field means one column for a whole scan. */
class FieldMatchingTest {
    @TempDir
    Path folder;

    record Plain(Integer ab) {}

    record Underscored(Integer a_b) {}

    record Both(Integer a_b, @Name("AB") Integer ab) {}

    @SuppressWarnings("unchecked")
    private <T> Path write(String name, T row) throws IOException {
        ParquetWriter.to(folder.resolve(name)).writeAll((Class<T>) row.getClass(), List.of(row));
        return folder.resolve(name);
    }

    private static Schema schemaOf(Class<?> type) {
        return RecordType.of(type).schema();
    }

    private static String rows(Scan scan) throws IOException {
        List<Object> rows = new ArrayList<>();
        try (RowCursor row = scan.rows()) {
            while (row.next()) {
                rows.add(row.toList().get(0));
            }
        }
        return rows.toString();
    }

    @Test
    void aFileThatLacksAColumnDoesNotLendAnotherOfTheDataset() throws IOException {
        write("1", new Plain(1));
        write("2", new Underscored(2));
        write("3", new Both(-3, 3));

        try (Dataset dataset = Dataset.open(folder)) {
            Scan plain = dataset.scan().as(schemaOf(Plain.class));
            assertThat(rows(plain)).isEqualTo("[1, null, 3]");
            assertThat(rows(plain.where("ab > 1"))).isEqualTo("[3]");
            assertThat(plain.where("ab IS NULL").count()).isEqualTo(1);
            assertThat(rows(dataset.scan().as(schemaOf(Underscored.class)))).isEqualTo("[null, 2, -3]");
        }
    }

    @Test
    void theSameHoldsInsideListsAndStructs() throws IOException {
        record First(List<Plain> items) {}
        record Second(List<Underscored> items) {}
        write("1", new First(List.of(new Plain(1))));
        write("2", new Second(List.of(new Underscored(2))));

        try (Dataset dataset = Dataset.open(folder)) {
            assertThat(rows(dataset.scan().as(schemaOf(First.class)))).isEqualTo("[[{ab=1}], [{ab=null}]]");
        }
    }

    @Test
    void aSimilarNameStillMatchesWhereTheDatasetHasNoOther() throws IOException {
        write("1", new Underscored(1));
        write("2", new Underscored(2));

        try (Dataset dataset = Dataset.open(folder)) {
            assertThat(rows(dataset.scan().as(schemaOf(Plain.class)))).isEqualTo("[1, 2]");
        }
    }

    @Test
    void idsDecideInEachFileBeforeNames() throws IOException {
        record Old(@FieldId(1) Integer a) {}
        record New(@FieldId(1) Integer b, @FieldId(2) Integer a) {}
        record Wanted(@FieldId(2) Integer a) {}
        write("1", new Old(1));
        write("2", new New(2, -2));

        try (Dataset dataset = Dataset.open(folder)) {
            assertThat(rows(dataset.scan().as(schemaOf(New.class)))).isEqualTo("[1, 2]");
            assertThat(rows(dataset.scan().as(schemaOf(Wanted.class)))).isEqualTo("[null, -2]");
        }
    }

    /** The column that tells whether the struct is null has a similar name, and the one with an id is not read. */
    @Test
    void aColumnThatIsReadForAnotherReasonIsNotTakenForAMissingComponent() throws IOException {
        record Inner(Integer a_b, @FieldId(1) Integer other) {}
        record Stored(Inner inner) {}
        record Part(@FieldId(2) @MayBeMissing Integer ab) {}
        record Wanted(Part inner) {}

        Path file = write("1", new Stored(new Inner(5, 6)));

        assertThat(ParquetReader.readAll(file, Wanted.class)).containsExactly(new Wanted(new Part(null)));
    }

    @Test
    void componentsFindTheirVectorsInAKeyThatIsReadWhole() throws IOException {
        record Pair(int a, int b) {}
        record Stored(Map<Pair, Pair> map) {}
        record B(int b) {}
        record Wanted(Map<B, B> map) {}

        Path file = write("1", new Stored(Map.of(new Pair(1, 2), new Pair(3, 4))));

        assertThat(ParquetReader.readAll(file, Wanted.class)).containsExactly(new Wanted(Map.of(new B(2), new B(4))));
    }
}
