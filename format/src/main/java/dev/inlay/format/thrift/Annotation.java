package dev.inlay.format.thrift;

import static dev.inlay.format.thrift.CompactReader.END;

import dev.inlay.SchemaException;
import dev.inlay.UnsupportedFeatureException;
import dev.inlay.schema.ConvertedType;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.LogicalType.Simple;
import dev.inlay.schema.StoredField.Shape;
import dev.inlay.schema.TimeUnit;
import java.util.List;

/** Thrift's LogicalType union, which annotates columns and groups alike, in both directions. */
public record Annotation(LogicalType logical, Shape shape) {
    private static final Annotation NONE = new Annotation(Simple.NONE, Shape.STRUCT);
    private static final ConvertedType[] CONVERTED_TYPES = ConvertedType.values();
    private static final TimeUnit[] UNITS = TimeUnit.values();
    private static final List<String> EDGE_ALGORITHMS = List.of("SPHERICAL", "VINCENTY", "THOMAS", "ANDOYER", "KARNEY");

    /** The converted type that old versions of Arrow gave a column that is always null. The format never had it. */
    private static final int OLD_NULL_TYPE = 24;

    private static final int MAP = 2;
    private static final int LIST = 3;
    private static final int DECIMAL = 5;
    private static final int TIME = 7;
    private static final int TIMESTAMP = 8;
    private static final int INTEGER = 10;
    private static final int VARIANT = 16;
    private static final int GEOMETRY = 17;
    private static final int GEOGRAPHY = 18;

    private static final Simple[] SIMPLE = Simple.values();

    /** Whether this says nothing, because it is absent, unknown or malformed. */
    public boolean isNone() {
        return logical == Simple.NONE && shape == Shape.STRUCT;
    }

    /** What a converted type says, given the precision and scale stored beside it. */
    public static Annotation of(int convertedId, int precision, int scale, String field) {
        if (convertedId == OLD_NULL_TYPE) {
            return new Annotation(Simple.UNKNOWN, Shape.STRUCT);
        } else if (convertedId < 0 || convertedId >= CONVERTED_TYPES.length) {
            return NONE;
        }
        ConvertedType converted = CONVERTED_TYPES[convertedId];
        return new Annotation(
                converted == ConvertedType.DECIMAL ? decimal(precision, scale, field) : converted.logical(),
                converted.shape());
    }

    /** Messages name the {@code field}. */
    public static Annotation read(CompactReader in, String field) {
        Annotation annotation = NONE;
        for (int member = in.firstField(); member != END; member = in.nextField(member)) {
            Shape shape = member == MAP ? Shape.MAP : member == LIST ? Shape.LIST : Shape.STRUCT;
            annotation = new Annotation(readMember(in, member, field), shape);
        }
        return annotation;
    }

    /** No member has more than two parameters, so one loop reads them all. */
    private static LogicalType readMember(CompactReader in, int member, String field) {
        boolean time = member == TIME || member == TIMESTAMP;
        boolean geospatial = member == GEOMETRY || member == GEOGRAPHY;
        int first = -1;
        int second = -1;
        String crs = null;
        for (int id = in.firstField(); id != END; id = in.nextField(id)) {
            if (id == 1 && geospatial) {
                crs = in.string();
            } else if (id == 1) {
                first = time ? flag(in) : in.i32(-1);
            } else if (id == 2) {
                second = time ? in.choice() : member == INTEGER ? flag(in) : in.i32(-1);
            } else {
                in.skip();
            }
        }
        return switch (member) {
            case DECIMAL -> decimal(second, first == -1 ? 0 : first, field);
            case TIME, TIMESTAMP -> time(member, first, second);
            case INTEGER ->
                second >= 0 && (first == 8 || first == 16 || first == 32 || first == 64)
                        ? new LogicalType.Int(first, second == 1)
                        : Simple.NONE;
            case VARIANT -> first > Byte.MAX_VALUE ? Simple.NONE : new LogicalType.Variant(first < 0 ? 1 : first);
            case GEOMETRY -> new LogicalType.Geometry(crs);
            case GEOGRAPHY ->
                second < EDGE_ALGORITHMS.size()
                        ? new LogicalType.Geography(crs, second < 0 ? null : EDGE_ALGORITHMS.get(second))
                        : Simple.NONE;
            default -> simple(member);
        };
    }

    private static Simple simple(int member) {
        for (Simple simple : SIMPLE) {
            if (simple.thriftId() == member) {
                return simple;
            }
        }
        return Simple.NONE;
    }

    private static int flag(CompactReader in) {
        return in.bool(false) ? 1 : 0;
    }

    private static LogicalType decimal(int precision, int scale, String field) {
        if (precision > LogicalType.Decimal.MAX_PRECISION) {
            throw new UnsupportedFeatureException("column '" + field + "' is a decimal of " + precision
                    + " digits; Inlay reads up to " + LogicalType.Decimal.MAX_PRECISION);
        }
        return precision > 0 && scale >= 0 && scale <= precision
                ? new LogicalType.Decimal(precision, scale)
                : Simple.NONE;
    }

    private static LogicalType time(int member, int adjusted, int unit) {
        if (adjusted < 0 || unit < 1 || unit > UNITS.length) {
            return Simple.NONE;
        }
        return member == TIME
                ? new LogicalType.Time(UNITS[unit - 1], adjusted == 1)
                : new LogicalType.Timestamp(UNITS[unit - 1], adjusted == 1);
    }

    /** Writes the union as field {@code id}, unless it has no member for this annotation. */
    public void write(CompactWriter out, int id) {
        if (shape != Shape.STRUCT) {
            out.choice(id, shape == Shape.LIST ? LIST : MAP);
        } else if (logical instanceof Simple simple) {
            if (simple.thriftId() != 0) {
                out.choice(id, simple.thriftId());
            }
        } else {
            writeMember(out.begin(id));
            out.end().end();
        }
    }

    @SuppressWarnings("EnumOrdinal") // TimeUnit is declared in the format's order.
    private void writeMember(CompactWriter out) {
        if (logical instanceof LogicalType.Decimal decimal) {
            out.begin(DECIMAL).i32(1, decimal.scale()).i32(2, decimal.precision());
        } else if (logical instanceof LogicalType.Time time) {
            out.begin(TIME).bool(1, time.adjustedToUtc()).choice(2, time.unit().ordinal() + 1);
        } else if (logical instanceof LogicalType.Timestamp time) {
            out.begin(TIMESTAMP)
                    .bool(1, time.adjustedToUtc())
                    .choice(2, time.unit().ordinal() + 1);
        } else if (logical instanceof LogicalType.Int integer) {
            out.begin(INTEGER).i8(1, integer.bits()).bool(2, integer.signed());
        } else if (logical instanceof LogicalType.Variant variant) {
            out.begin(VARIANT).i8(1, variant.specificationVersion());
        } else if (logical instanceof LogicalType.Geometry geometry) {
            out.begin(GEOMETRY).string(1, geometry.crs());
        } else if (logical instanceof LogicalType.Geography geography) {
            out.begin(GEOGRAPHY).string(1, geography.crs());
            String algorithm = geography.algorithm();
            if (algorithm != null) {
                if (!EDGE_ALGORITHMS.contains(algorithm)) {
                    throw new SchemaException("The edge algorithm " + algorithm + " is none of " + EDGE_ALGORITHMS);
                }
                out.i32(2, EDGE_ALGORITHMS.indexOf(algorithm));
            }
        }
    }
}
