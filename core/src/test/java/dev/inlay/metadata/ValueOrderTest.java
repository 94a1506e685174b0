package dev.inlay.metadata;

import static dev.inlay.metadata.OddFile.float64;
import static dev.inlay.metadata.OddFile.hex;
import static dev.inlay.metadata.OddFile.int32;
import static dev.inlay.metadata.OddFile.int64;
import static dev.inlay.metadata.OddFile.int96;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.schema.Type;
import dev.inlay.vector.ValueOrder;
import java.math.BigInteger;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;

class ValueOrderTest {
    @Example
    void integersFollowTheirSign() {
        assertAscending(ValueOrder.of(Type.int32()), int32(-1), int32(0), int32(256));
        assertAscending(ValueOrder.of(Type.integer(32, false)), int32(0), int32(256), int32(-1));
        assertAscending(ValueOrder.of(Type.int64()), int64(-1), int64(1L << 31), int64(1L << 32));
        assertAscending(ValueOrder.of(Type.integer(64, false)), int64(1), int64(Long.MIN_VALUE), int64(-1));
    }

    @Example
    void bytesAreUnsigned() {
        assertAscending(ValueOrder.of(Type.string()), hex(""), hex("7f"), hex("7f00"), hex("80"));
    }

    @Example
    void zerosAreEqualAndEveryNanIsGreatest() {
        assertThat(ValueOrder.DOUBLE.compare(float64(-0.0), float64(0.0))).isZero();
        assertThat(ValueOrder.DOUBLE.compare(float64(Double.NaN), int64(-1))).isZero();
        assertAscending(ValueOrder.DOUBLE, float64(-1), float64(Double.POSITIVE_INFINITY), int64(-1));
        assertAscending(ValueOrder.of(Type.float16()), hex("00fc"), hex("00bc"), hex("0100"), hex("007c"), hex("ffff"));
    }

    @Example
    void int96GoesByDayFirst() {
        assertAscending(ValueOrder.INT96, int96(1, 9), int96(2, 1), int96(2, 256));
    }

    @Property(seed = "11")
    void decimalsOfAnyLengthCompareAsNumbers(@ForAll @Size(max = 3) byte[] a, @ForAll @Size(max = 3) byte[] b) {
        assertThat(Integer.signum(ValueOrder.of(Type.decimal(30, 0)).compare(a, b)))
                .isEqualTo(number(a).compareTo(number(b)));
    }

    private static BigInteger number(byte[] bytes) {
        return bytes.length == 0 ? BigInteger.ZERO : new BigInteger(bytes);
    }

    private static void assertAscending(ValueOrder order, byte[]... values) {
        for (int i = 1; i < values.length; i++) {
            assertThat(order.compare(values[i - 1], values[i])).isNegative();
            assertThat(order.compare(values[i], values[i - 1])).isPositive();
        }
    }
}
