package dev.inlay.reader.predicate;

import java.math.BigDecimal;
import java.util.Arrays;

/**
 * The place just below or just above a value.
 *
 * @param value a {@code BigDecimal}, a {@code Double} other than -0.0, or a {@code byte[]}
 */
record Boundary(Object value, boolean above) implements Comparable<Boundary> {
    static Boundary below(Object value) {
        return new Boundary(value, false);
    }

    static Boundary above(Object value) {
        return new Boundary(value, true);
    }

    @Override
    public int compareTo(Boundary other) {
        int order;
        if (value instanceof BigDecimal number) {
            order = number.compareTo((BigDecimal) other.value);
        } else if (value instanceof Double number) {
            order = number.compareTo((Double) other.value);
        } else {
            order = Arrays.compareUnsigned((byte[]) value, (byte[]) other.value);
        }
        return order != 0 ? order : Boolean.compare(above, other.above);
    }
}
