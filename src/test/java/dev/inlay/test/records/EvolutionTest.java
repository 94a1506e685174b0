package dev.inlay.test.records;

import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.SchemaException;
import dev.inlay.dataset.Dataset;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.RowCursor;
import dev.inlay.reader.Scan;
import dev.inlay.record.Decimal;
import dev.inlay.record.FieldId;
import dev.inlay.record.MayBeMissing;
import dev.inlay.record.Name;
import dev.inlay.record.Unit;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvolutionTest {
    private static final Instant AT = Instant.ofEpochMilli(-1);

    record OldPart(String code, float weight) {}

    record Old(
            @FieldId(1) @Name("order.no") int number,
            @Decimal(precision = 5, scale = 1) BigDecimal price,
            @Unit(TimeUnit.MILLIS) @Name("placed_at") Instant placed,
            List<OldPart> parts,
            Map<String, OldPart> spares,
            OldPart gift) {}

    private ParquetReader file;

    @BeforeEach
    void writeOldRecords(@TempDir Path folder) throws IOException {
        OldPart part = new OldPart("a", 0.5f);
        ParquetWriter.to(folder.resolve("old"))
                .writeAll(
                        Old.class,
                        List.of(
                                new Old(1, new BigDecimal("2.5"), AT, List.of(part), Map.of("k", part), part),
                                new Old(2, null, null, null, null, null)));
        file = ParquetReader.open(folder.resolve("old"));
    }

    @AfterEach
    void close() throws IOException {
        file.close();
    }

    @Test
    void aNewerRecordReadsAnOlderFile() throws IOException {
        record Part(double weight, @MayBeMissing String color) {}
        record Gift(@MayBeMissing Optional<String> note) {}
        record New(
                Gift gift,
                @FieldId(1) long id,
                @Decimal(precision = 20, scale = 3) BigDecimal price,
                Instant placedAt,
                List<Part> parts,
                Map<String, Part> spares) {}
        Part part = new Part(0.5, null);

        assertThat(file.scan().records(New.class))
                .containsExactly(
                        new New(
                                new Gift(Optional.empty()),
                                1,
                                new BigDecimal("2.500"),
                                AT,
                                List.of(part),
                                Map.of("k", part)),
                        new New(null, 2, null, null, null, null));
    }

    @Test
    void aRecordOfWhichNothingIsStoredStillHasEveryRow() throws IOException {
        record Later(@MayBeMissing String coupon) {}
        assertThat(file.scan().records(Later.class)).containsExactly(new Later(null), new Later(null));
    }

    @Test
    void aColumnThatOnlySomeFilesHaveIsNullInTheOthers(@TempDir Path folder) throws IOException {
        record Before(int id) {}
        record After(long id, String coupon) {}
        ParquetWriter.to(folder.resolve("a.parquet")).writeAll(Before.class, List.of(new Before(1)));
        ParquetWriter.to(folder.resolve("b.parquet")).writeAll(After.class, List.of(new After(1L << 40, "free")));

        try (Dataset both = Dataset.open(folder)) {
            assertThat(both.scan().records(After.class))
                    .containsExactly(new After(1, null), new After(1L << 40, "free"));
        }
    }

    @Test
    void aTypoNeverReadsAsNulls() {
        record Part(Double wieght) {}
        record Typo(List<Part> parts) {}
        assertThatThrownBy(() -> file.scan().records(Typo.class))
                .isInstanceOf(SchemaException.class)
                .hasMessageContainingAll("Part.wieght", "did you mean 'weight'");
    }

    @Test
    void anExplicitSchemaRenamesWidensAndFillsWithNulls() throws IOException {
        record Filled(long id, String coupon) {}
        Scan scan = file.scan()
                .as(Schema.of(
                        required("id", Type.int64()).withId(1),
                        optional("coupon", Type.string()),
                        optional("price", Type.decimal(25, 2)),
                        optional("placed_at", Type.timestamp(TimeUnit.NANOS)),
                        optional("parts", Type.list(Type.struct(optional("weight", Type.float64()))))));

        assertThat(rows(scan))
                .containsExactly(
                        Arrays.asList(1L, null, new BigDecimal("2.50"), AT, List.of(Map.of("weight", 0.5))),
                        Arrays.asList(2L, null, null, null, null));
        assertThat(scan.where("id = 2").records(Filled.class)).containsExactly(new Filled(2, null));
    }

    @Test
    void anExplicitSchemaThatCouldLoseDigitsIsRefused() {
        assertThatThrownBy(() -> rows(file.scan().as(Schema.of(optional("price", Type.decimal(9, 0))))))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("price");
    }

    private static List<List<Object>> rows(Scan scan) throws IOException {
        List<List<Object>> rows = new ArrayList<>();
        try (RowCursor row = scan.rows()) {
            while (row.next()) {
                rows.add(row.toList());
            }
        }
        return rows;
    }

    @Test
    void aFieldWithAnIdIsNotTakenForASimilarName(@TempDir Path folder) throws IOException {
        record Stored(@Name("a_b") long similar, @FieldId(1) long ab) {}
        record Wanted(@FieldId(2) @MayBeMissing Long ab) {}
        Path path = folder.resolve("ids");
        ParquetWriter.to(path).writeAll(Stored.class, List.of(new Stored(10, 11)));

        try (ParquetReader ids = ParquetReader.open(path)) {
            assertThat(rows(ids.scan().as(Schema.of(optional("ab", Type.int64()).withId(2)))))
                    .containsExactly(Arrays.asList((Object) null));
            assertThat(ids.scan().records(Wanted.class)).containsExactly(new Wanted(null));
        }
    }
}
