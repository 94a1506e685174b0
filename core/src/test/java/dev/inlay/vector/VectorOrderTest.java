package dev.inlay.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.SchemaException;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import java.util.List;
import org.junit.jupiter.api.Test;

class VectorOrderTest {
    @Test
    void ordersIntegersByTheirSign() {
        assertRanks(Type.bool(), BooleanVector.of(false, true, true), 0, 1, 1);
        assertRanks(Type.int32(), IntVector.of(Integer.MIN_VALUE, -1, 0, 7), 0, 1, 2, 3);
        assertRanks(Type.integer(32, false), IntVector.of(Integer.MIN_VALUE, -1, 0, 7), 2, 3, 0, 1);
        assertRanks(Type.int64(), LongVector.of(Long.MIN_VALUE, -1, 0, 7), 0, 1, 2, 3);
        assertRanks(Type.integer(64, false), LongVector.of(Long.MIN_VALUE, -1, 0, 7), 2, 3, 0, 1);
    }

    @Test
    void theZerosAreEqualAndEveryNanIsGreatest() {
        double negativeNan = Double.longBitsToDouble(-1);
        assertRanks(
                Type.float64(),
                DoubleVector.of(-2, -1, -0.0, 0, 1 / 0.0, Double.NaN, negativeNan),
                0,
                1,
                2,
                2,
                3,
                4,
                4);
        assertRanks(
                Type.float32(),
                FloatVector.of(-2, -1, -0f, 0, 1 / 0f, Float.NaN, (float) negativeNan),
                0,
                1,
                2,
                2,
                3,
                4,
                4);
    }

    @Test
    void bytesAreUnsignedAndDecimalsAreNumbersOfAnyLength() {
        BinaryVector values = BinaryVector.of(new byte[][] {{}, {0}, {0, 1}, {1}, {-1}, {-1, -1}});
        assertRanks(Type.binary(), values, 0, 1, 2, 3, 4, 5);
        assertRanks(Type.decimal(30, 2), values, 1, 1, 2, 2, 0, 0);
    }

    @Test
    void nullsKeepTheirEndWhateverTheDirection() {
        IntVector values =
                IntVector.of(new int[] {9, 1, 2, 7}, 4, ColumnVector.validityFromNulls(true, false, false, true));
        assertRanks(Type.int32(), values, 0, 1, 2, 0);
        assertRanks(new VectorOrder(Type.int32(), true, true), values, 0, 2, 1, 0);
        assertRanks(new VectorOrder(Type.int32(), false, false), values, 2, 0, 1, 2);
    }

    @Test
    void aFieldIsNullWhereItsStructIs() {
        Schema schema = Schema.of(Field.optional("s", Type.struct(Field.optional("x", Type.int32()))));
        IntVector x = IntVector.of(new int[] {1, 2, 3}, 3, ColumnVector.validityFromNulls(true, false, false));
        Batch batch =
                Batch.of(schema, StructVector.of(List.of(x), 3, ColumnVector.validityFromNulls(false, true, false)));
        assertRanks(Type.int32(), batch.column(ColumnPath.parse("s.x")), 0, 0, 1);
    }

    @Test
    void refusesATypeWithoutAnOrder() {
        assertThatThrownBy(() -> new VectorOrder(Type.interval())).isInstanceOf(SchemaException.class);
    }

    private static void assertRanks(PrimitiveType type, ColumnVector vector, int... ranks) {
        assertRanks(new VectorOrder(type), vector, ranks);
    }

    private static void assertRanks(VectorOrder order, ColumnVector vector, int... ranks) {
        for (int i = 0; i < ranks.length; i++) {
            for (int j = 0; j < ranks.length; j++) {
                assertThat(Integer.signum(order.compare(vector, i, vector, j)))
                        .isEqualTo(Integer.compare(ranks[i], ranks[j]));
                assertThat(order.hash(vector, i) == order.hash(vector, j)).isEqualTo(ranks[i] == ranks[j]);
            }
        }
    }
}
