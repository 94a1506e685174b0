package dev.inlay.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.schema.Type;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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

    private static byte[] int32(int value) {
        return ByteBuffer.allocate(4)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(value)
                .array();
    }

    private static byte[] int64(long value) {
        return ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(value)
                .array();
    }

    private static byte[] float64(double value) {
        return int64(Double.doubleToRawLongBits(value));
    }

    private static byte[] int96(int day, long nanos) {
        return ByteBuffer.allocate(12).put(int64(nanos)).put(int32(day)).array();
    }

    private static byte[] hex(String digits) {
        return java.util.HexFormat.of().parseHex(digits);
    }
}
