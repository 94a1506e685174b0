package dev.inlay.vector;

/** Converts IEEE 754 half-precision numbers, which Java 17 lacks and a batch holds as floats, to and from their bits. */
public final class Float16 {
    private Float16() {}

    /** The value of the low 16 bits. */
    public static float toFloat(int bits) {
        int sign = (bits & 0x8000) << 16;
        int magnitude = (bits & 0x7FFF) << 13;
        if ((bits & 0x7C00) == 0x7C00) {
            return Float.intBitsToFloat(sign | 0x7F80_0000 | magnitude);
        }
        // The product corrects the exponent's bias, and normalises subnormals on the way.
        return Float.intBitsToFloat(sign | Float.floatToRawIntBits(Float.intBitsToFloat(magnitude) * 0x1p112f));
    }

    /** The bits of the nearest half-precision number, ties to even. */
    public static int toBits(double value) {
        long raw = Double.doubleToRawLongBits(value);
        int sign = (int) (raw >>> 48) & 0x8000;
        double magnitude = Math.abs(value);
        if (Double.isNaN(value)) {
            int payload = (int) (raw >>> 42) & 0x3FF;
            return sign | 0x7C00 | (payload == 0 ? 0x200 : payload);
        } else if (magnitude >= 65520) {
            return sign | 0x7C00;
        }
        int exponent = Math.max(Math.getExponent(magnitude), -14);
        return sign | (((exponent + 14) << 10) + (int) Math.rint(Math.scalb(magnitude, 10 - exponent)));
    }
}
