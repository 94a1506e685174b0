package dev.inlay.schema;

import dev.inlay.SchemaException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The annotation that says what stored values mean. */
public sealed interface LogicalType extends Serializable {
    /** The annotations without parameters. */
    enum Simple implements LogicalType {
        /** No annotation, or one that Inlay does not know. */
        NONE,
        STRING,
        ENUM,
        JSON,
        BSON,
        UUID,
        DATE,
        INTERVAL,
        FLOAT16,
        /** Parquet's name for a column that is always null. */
        UNKNOWN
    }

    /** An integer of 8, 16, 32 or 64 bits. */
    record Int(int bits, boolean signed) implements LogicalType {
        public Int {
            if (bits != 8 && bits != 16 && bits != 32 && bits != 64) {
                throw new SchemaException("An integer has 8, 16, 32 or 64 bits, not " + bits);
            }
        }
    }

    /** A number of {@code precision} digits, of which {@code scale} follow the point. */
    record Decimal(int precision, int scale) implements LogicalType {
        /** Decimals of up to this many digits are longs in a batch. */
        public static final int MAX_LONG_PRECISION = 18;

        /** Beyond any database's decimals. A type's digits cost time and memory, however few bytes store a value. */
        public static final int MAX_PRECISION = 16_383;

        /** The longest value, with room for {@link #MAX_PRECISION} digits. */
        public static final int MAX_BYTES = 8 << 10;

        public Decimal {
            if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
                throw new SchemaException("DECIMAL(" + precision + "," + scale + ") needs a precision from 1 to "
                        + MAX_PRECISION + " and a scale from 0 to the precision");
            }
        }
    }

    /** A time of day. */
    record Time(TimeUnit unit, boolean adjustedToUtc) implements LogicalType {}

    /** An instant if {@code adjustedToUtc}, else a local date and time. */
    record Timestamp(TimeUnit unit, boolean adjustedToUtc) implements LogicalType {}

    /** Well-known binary on a plane. A {@code crs} of null stands for {@link #DEFAULT_CRS}. */
    record Geometry(@Nullable String crs) implements LogicalType {
        /** Longitude and latitude on WGS 84. */
        public static final String DEFAULT_CRS = "OGC:CRS84";

        public Geometry {
            crs = DEFAULT_CRS.equals(crs) ? null : crs;
        }
    }

    /** Well-known binary on the globe; {@code algorithm} is the format's name for how edges are interpolated. */
    record Geography(@Nullable String crs, @Nullable String algorithm) implements LogicalType {
        public Geography {
            crs = Geometry.DEFAULT_CRS.equals(crs) ? null : crs;
        }
    }

    /** Marks a struct as the stored form of a variant. */
    record Variant(int specificationVersion) implements LogicalType {
        public Variant {
            if (specificationVersion < 0 || specificationVersion > Byte.MAX_VALUE) {
                throw new SchemaException("VARIANT(" + specificationVersion + ") needs a version from 0 to 127");
            }
        }
    }
}
