package dev.inlay.record;

import static dev.inlay.record.Mapping.batchOf;
import static dev.inlay.record.Mapping.column;
import static dev.inlay.record.Mapping.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import dev.inlay.schema.LogicalType.Simple;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.IntVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class RecordMapperTest {
    record AsByte(byte x) {}

    record AsLong(long x) {}

    record AsFloat(float x) {}

    record AsDouble(Double x) {}

    record AsDecimal(@Decimal(precision = 5, scale = 2) BigDecimal x) {}

    record AsText(String x) {}

    record AsDay(DayOfWeek x) {}

    record AsUuid(UUID x) {}

    private static void assertMisfit(Batch batch, Class<?> type, String message) {
        assertThatThrownBy(() -> read(batch, type))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void numbersConvertWhileEachValueFits() {
        assertThat(read(column(Type.int64(), -128), AsByte.class)).containsExactly(new AsByte((byte) -128));
        assertThat(read(column(Type.integer(32, false), 4294967295L), AsLong.class))
                .containsExactly(new AsLong(4294967295L));
        assertThat(read(column(Type.decimal(38, 2), 7), AsLong.class)).containsExactly(new AsLong(7));
        assertThat(read(column(Type.float64(), 0.5, Double.NaN), AsFloat.class))
                .containsExactly(new AsFloat(0.5f), new AsFloat(Float.NaN));
        assertThat(read(column(Type.integer(64, false), BigInteger.TWO.pow(63)), AsDouble.class))
                .containsExactly(new AsDouble(0x1p63));
        assertThat(read(column(Type.decimal(3, 1), new BigDecimal("1.5")), AsDecimal.class))
                .containsExactly(new AsDecimal(new BigDecimal("1.50")));
    }

    @Test
    void aValueThatDoesNotFitNamesColumnAndRow() {
        assertMisfit(column(Type.int32(), 1, 128), AsByte.class, "Row 1, column 'x': 128 does not fit byte");
        assertMisfit(column(Type.int32(), 1, 2, null), AsLong.class, "Row 2, column 'x': null, which AsLong.x");
        assertMisfit(column(Type.integer(64, false), BigInteger.TWO.pow(63)), AsLong.class, "Row 0, column 'x': 92");
        assertMisfit(column(Type.decimal(3, 1), new BigDecimal("1.5")), AsLong.class, "Row 0, column 'x': 1.5");
        assertMisfit(column(Type.float64(), 0.1), AsFloat.class, "Row 0, column 'x': 0.1");
        assertMisfit(column(Type.int64(), (1L << 53) + 1), AsDouble.class, "Row 0, column 'x': 9007199254740993");
        assertMisfit(column(Type.int32(), 1000), AsDecimal.class, "Row 0, column 'x': 1000");
        assertMisfit(column(Type.binary(), (Object) new byte[] {-1}), AsText.class, "Row 0, column 'x': the bytes");
        assertMisfit(column(Type.string(), "Monday"), AsDay.class, "Row 0, column 'x': 'Monday' is not");
        assertMisfit(column(Type.string(), "1-1-1-1-1"), AsUuid.class, "Row 0, column 'x': 1-1-1-1-1");
    }

    @Test
    void aMisfitInsideAListNamesTheRowOfTheList() {
        record Ints(List<int[]> x) {}
        record Distinct(Set<Integer> x) {}
        Batch nested = column(
                Type.list(Type.list(Type.int32())),
                List.of(List.of(1, 2)),
                null,
                List.of(),
                List.of(List.of(), Arrays.asList(3, null)));

        assertMisfit(nested, Ints.class, "Row 3, column 'x': null");
        assertMisfit(column(Type.list(Type.int32()), List.of(1, 1)), Distinct.class, "Row 0, column 'x': 1 occurs");
    }

    @Test
    void aConstructorsOwnCheckNamesTheRow() {
        record Positive(int x) {
            Positive {
                if (x <= 0) {
                    throw new IllegalArgumentException("not positive");
                }
            }
        }
        assertThat(read(column(Type.int32(), 1), Positive.class)).containsExactly(new Positive(1));
        assertThatThrownBy(() -> read(column(Type.int32(), 1, 0), Positive.class))
                .hasMessageStartingWith("Row 1: the constructor of Positive")
                .hasCauseInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aTypeThatNeverFitsFailsBeforeAnyRow() {
        assertThatThrownBy(() -> read(column(Type.date()), AsLong.class))
                .isInstanceOf(SchemaException.class)
                .hasMessage("AsLong.x, column 'x': date cannot be read as long; read it as LocalDate");
        assertThatThrownBy(() -> read(column(Type.list(Type.int64())), AsLong.class))
                .isInstanceOf(SchemaException.class);
    }

    @Test
    void dictionaryEntriesAreConvertedOnceAndOnlyWhenUsed() {
        BinaryVector ids = BinaryVector.ofIds(BinaryVector.ofStrings("no day", "FRIDAY"), new int[] {1, 1}, 2, null);
        Batch batch = Batch.of(Schema.of(Field.required("x", Type.string())), ids);

        List<AsText> texts = read(batch, AsText.class);
        assertThat(texts.get(0).x()).isEqualTo("FRIDAY").isSameAs(texts.get(1).x());
        assertThat(read(batch, AsDay.class)).containsOnly(new AsDay(DayOfWeek.FRIDAY));
    }

    @Test
    void datesThatShareAPlaceInTheCacheStayApart() {
        record Day(LocalDate x) {}
        List<Day> days = List.of(0, 4096, 0, -4096).stream()
                .map(day -> new Day(LocalDate.ofEpochDay(day)))
                .toList();
        assertThat(read(batchOf(Day.class, days), Day.class)).isEqualTo(days);
    }

    @Test
    void int96IsAnInstantAndTheUnknownTypeIsNullOfAnyShape() {
        record At(Instant x) {}
        record Anything(Optional<List<String>> x) {}
        Instant last = Instant.parse("9999-12-31T23:59:59.999999999Z");
        Batch unknown = column(PrimitiveType.of(PhysicalType.INT32, Simple.UNKNOWN), (Object) null);

        assertThat(read(column(PrimitiveType.of(PhysicalType.INT96, Simple.NONE), last), At.class))
                .containsExactly(new At(last));
        assertThat(read(unknown, Anything.class)).containsExactly(new Anything(Optional.empty()));
        assertMisfit(unknown, AsLong.class, "Row 0, column 'x': null");
    }

    @Test
    void namesMatchExactlyElseLooselyWhenThatIsUnambiguous() {
        record Stored(
                @Name("user_id") int a,
                @Name("USERID") int b,
                @Name("First_Name") String c) {}
        record Loose(String firstName, @Name("USERID") int exact, int userId) {}
        record Ambiguous(int userId) {}
        record Typo(String fristName) {}
        Batch batch = batchOf(Stored.class, List.of(new Stored(1, 2, "Ada")));

        assertThat(read(batch, Loose.class)).containsExactly(new Loose("Ada", 2, 1));
        assertThatThrownBy(() -> read(batch, Ambiguous.class)).hasMessageContaining("'user_id' or 'USERID'");
        assertThatThrownBy(() -> read(batch, Typo.class))
                .isInstanceOf(SchemaException.class)
                .hasMessageContainingAll("Typo.fristName", "did you mean 'First_Name'", "@MayBeMissing");
    }

    @Test
    void fieldIdsWinOverNames() {
        record Old(@FieldId(1) int a, @FieldId(2) int b, int c) {}
        record Renamed(
                @FieldId(2) int a,
                @FieldId(9) @MayBeMissing Integer b,
                @FieldId(3) int c) {}

        assertThat(read(batchOf(Old.class, List.of(new Old(1, 2, 3))), Renamed.class))
                .containsExactly(new Renamed(2, null, 3));
    }

    @Test
    void aColumnThatAnIdHasTakenIsNotReadAgainByItsSpelling() {
        record Old(@FieldId(1) @Name("user_id") int a) {}
        record Renamed(@FieldId(1) int owner, @MayBeMissing Integer userId) {}

        assertThat(read(batchOf(Old.class, List.of(new Old(7))), Renamed.class)).containsExactly(new Renamed(7, null));
    }

    @Test
    void anIdThatTwoColumnsHaveIsAnError() {
        record Wanted(@FieldId(1) int x) {}
        Schema twice = Schema.parse("message m { required int32 a = 1; required int32 b = 1; }");
        Batch batch = Batch.of(twice, IntVector.of(1), IntVector.of(2));

        assertThatThrownBy(() -> read(batch, Wanted.class)).hasMessageContaining("'a' or 'b'");
    }

    @Test
    void theRecordIsTheProjectionAtEveryDepth() {
        record Item(String sku, int count) {}
        record Order(long id, List<Item> items, Item gift) {}
        record Count(int count) {}
        record Nothing(@MayBeMissing String note) {}
        record View(List<Count> items, Nothing gift) {}

        assertThat(RecordType.of(View.class)
                        .bind(RecordType.of(Order.class).schema(), key -> List.of())
                        .columns())
                .map(ColumnPath::names)
                .containsExactly(List.of("items", "list", "element", "count"), List.of("gift", "sku"));
    }
}
