package dev.inlay.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A database's type, and the Parquet type that holds its values.
 *
 * @param code one of {@link Types}
 * @param name the database's own, in lower case
 * @param precision a decimal's digits or a text's length; 0 or less for no limit
 * @param scale the digits after the point, of a decimal or of seconds
 */
record SqlType(
        Family family,
        SqlDialect dialect,
        int code,
        String name,
        int precision,
        int scale,
        @Nullable SqlType element) {
    /** Types whose values are read and written alike. */
    enum Family {
        BOOLEAN,
        /** One bit, which some drivers also report for a small integer. */
        BIT,
        INTEGER,
        REAL,
        DOUBLE,
        DECIMAL,
        /** A decimal whose every value has a scale of its own. */
        FLOATING_DECIMAL,
        TEXT,
        JSON,
        /** Any other type whose text says all there is to a value. */
        PRINTED,
        BINARY,
        UUID,
        DATE,
        TIME,
        TIME_WITH_ZONE,
        TIMESTAMP,
        TIMESTAMP_WITH_ZONE,
        INTERVAL,
        ARRAY,
        UNKNOWN
    }

    /** The most that other engines read. */
    private static final int PORTABLE_PRECISION = 38;

    /** PostgreSQL's limit. What a driver reports beyond it stands for a precision that nobody declared. */
    private static final int MAX_DECLARED_PRECISION = 1000;

    private static final Pattern ARRAY_NAME = Pattern.compile("(.+?)(?: array(?:\\[\\d+])?|\\[\\d*])", Pattern.DOTALL);
    private static final Pattern ARGUMENTS = Pattern.compile("\\((\\d+)(?:, ?(-?\\d+))?\\)");
    private static final Pattern DIGITS_OF_SECONDS = Pattern.compile("(?:^time\\w*\\(|to second\\(|, )(\\d)\\)");

    static SqlType of(ResultSetMetaData columns, int index, SqlDialect dialect) throws SQLException {
        int code = columns.getColumnType(index);
        String name = requireNonNullElse(columns.getColumnTypeName(index), "").toLowerCase(Locale.ROOT);
        if (code == Types.TINYINT && name.equals("tinyint") && !columns.isSigned(index)) {
            name = "tinyint unsigned";
        }
        if (dialect == SqlDialect.DUCKDB) {
            // Its names say everything, and its driver's codes and scales do not.
            return named(dialect, name.replaceFirst("^float", "real").replaceFirst("^u?hugeint", "decimal(39,0)"));
        }
        int scale = columns.getScale(index);
        if (dialect == SqlDialect.POSTGRESQL && scale > MAX_DECLARED_PRECISION) {
            // The driver passes on the server's bits: a negative scale in eleven of them, or all set for an interval.
            scale = name.endsWith("interval") ? 6 : scale << 21 >> 21;
        }
        return of(dialect, code, name, columns.getPrecision(index), scale);
    }

    private static SqlType of(SqlDialect dialect, int code, String name, int precision, int scale) {
        SqlType element = null;
        Matcher array = ARRAY_NAME.matcher(name);
        if (code == Types.ARRAY && dialect == SqlDialect.POSTGRESQL) {
            String elementName = name.replaceFirst("^_", "");
            element = of(dialect, codeOf(bare(elementName)), elementName, precision, scale);
        } else if (code == Types.ARRAY && array.matches()) {
            element = named(dialect, array.group(1));
        }
        Family family = element != null ? Family.ARRAY : family(dialect, code, bare(name), precision);
        return new SqlType(family, dialect, code, name, precision, scale, element);
    }

    /** A type of which only the declaration is known, as JDBC tells nothing else about the elements of an array. */
    private static SqlType named(SqlDialect dialect, String name) {
        String bare = bare(name);
        int code = ARRAY_NAME.matcher(name).matches() ? Types.ARRAY : codeOf(bare);
        if (bare.startsWith("time") || bare.startsWith("interval")) {
            Matcher digits = DIGITS_OF_SECONDS.matcher(name);
            int unstated = switch (bare) {
                case "time", "time with time zone" -> dialect == SqlDialect.H2 ? 0 : 6;
                case "timestamp_s" -> 0;
                case "timestamp_ms" -> 3;
                case "timestamp_ns" -> 9;
                default -> 6;
            };
            return of(dialect, code, name, 0, digits.find() ? Integer.parseInt(digits.group(1)) : unstated);
        }
        Matcher arguments = ARGUMENTS.matcher(name);
        if (!arguments.find()) {
            return of(dialect, code, name, code == Types.DECIMAL ? Integer.MAX_VALUE : 0, 0);
        }
        int scale = Integer.parseInt(requireNonNullElse(arguments.group(2), "0"));
        return of(dialect, code, name, Integer.parseInt(arguments.group(1)), scale);
    }

    private static String bare(String name) {
        return ARGUMENTS.matcher(name).replaceAll("");
    }

    private static int codeOf(String bare) {
        return switch (bare) {
            case "tinyint", "utinyint" -> Types.TINYINT;
            case "smallint", "usmallint", "int2" -> Types.SMALLINT;
            case "integer", "uinteger", "int", "int4", "mediumint", "oid" -> Types.INTEGER;
            case "bigint", "ubigint", "int8" -> Types.BIGINT;
            case "real", "float4" -> Types.REAL;
            case "double precision", "double", "float", "float8" -> Types.DOUBLE;
            case "numeric", "decimal" -> Types.DECIMAL;
            case "text", "varchar", "bpchar", "character", "character varying", "varchar_ignorecase" -> Types.VARCHAR;
            case "character large object" -> Types.CLOB;
            case "bytea", "blob", "binary", "binary varying", "binary large object" -> Types.VARBINARY;
            case "date" -> Types.DATE;
            case "time" -> Types.TIME;
            case "timestamp", "timestamp_s", "timestamp_ms", "timestamp_ns" -> Types.TIMESTAMP;
            default -> Types.OTHER;
        };
    }

    /** The names come first where a driver's code would lose something, as a double does of money. */
    private static Family family(SqlDialect dialect, int code, String bare, int precision) {
        boolean postgres = dialect == SqlDialect.POSTGRESQL;
        if (bare.startsWith("enum") || (postgres && bare.matches("money|bit"))) {
            return Family.PRINTED;
        } else if (bare.matches("interval( .*)?")) {
            return Family.INTERVAL;
        } else if (integer(code, bare) != null) {
            return Family.INTEGER;
        }
        return switch (bare) {
            case "bool", "boolean" -> Family.BOOLEAN;
            case "decfloat" -> Family.FLOATING_DECIMAL;
            case "json", "jsonb" -> Family.JSON;
            case "uuid" -> Family.UUID;
            case "timetz", "time with time zone" -> Family.TIME_WITH_ZONE;
            case "timestamptz", "timestamp with time zone", "datetimeoffset" -> Family.TIMESTAMP_WITH_ZONE;
            default ->
                switch (code) {
                    case Types.BOOLEAN -> Family.BOOLEAN;
                    case Types.BIT -> precision > 1 ? Family.BINARY : Family.BIT;
                    case Types.REAL -> Family.REAL;
                    case Types.FLOAT, Types.DOUBLE -> Family.DOUBLE;
                    case Types.NUMERIC, Types.DECIMAL -> precision > 0 ? Family.DECIMAL : Family.FLOATING_DECIMAL;
                    case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB -> Family.TEXT;
                    case Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR, Types.NCLOB -> Family.TEXT;
                    case Types.SQLXML, Types.ROWID, Types.NULL -> Family.PRINTED;
                    case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Family.BINARY;
                    case Types.DATE -> Family.DATE;
                    case Types.TIME -> Family.TIME;
                    case Types.TIME_WITH_TIMEZONE -> Family.TIME_WITH_ZONE;
                    case Types.TIMESTAMP -> Family.TIMESTAMP;
                    case Types.TIMESTAMP_WITH_TIMEZONE -> Family.TIMESTAMP_WITH_ZONE;
                    default -> postgres ? Family.PRINTED : Family.UNKNOWN;
                };
        };
    }

    /** Null if the type is no integer. Drivers give unsigned ones the code of a wider type or none, so their names count. */
    private static @Nullable PrimitiveType integer(int code, String bare) {
        boolean unsigned = bare.matches("\\w*int(eger)? unsigned.*|u(tiny|small|big)int|uinteger|oid");
        return switch (unsigned ? codeOf(bare.split(" ", 2)[0]) : code) {
            case Types.TINYINT -> Type.integer(8, !unsigned);
            case Types.SMALLINT -> Type.integer(16, !unsigned);
            case Types.INTEGER -> unsigned ? Type.integer(32, false) : Type.int32();
            case Types.BIGINT -> unsigned ? Type.integer(64, false) : Type.int64();
            default -> null;
        };
    }

    /** This type under a name that says more. An array's elements get it too. */
    SqlType withName(String declared) {
        SqlType inner = element == null ? null : element.withName(declared.replace("[]", ""));
        return new SqlType(family, dialect, code, declared, precision, scale, inner);
    }

    /** The Parquet type of an {@link Family#INTEGER}. */
    PrimitiveType integer() {
        return requireNonNull(integer(code, bare(name)));
    }

    /** Null if no type is known to keep the values. */
    @Nullable
    Type parquetType() {
        TimeUnit unit = scale > 6 ? TimeUnit.NANOS : TimeUnit.MICROS;
        return switch (family) {
            case BOOLEAN, BIT -> Type.bool();
            case INTEGER -> integer();
            case REAL -> Type.float32();
            case DOUBLE -> Type.float64();
            case DECIMAL ->
                precision > MAX_DECLARED_PRECISION
                        ? Type.decimal(PORTABLE_PRECISION, Math.max(0, Math.min(scale, 18)))
                        : Type.decimal(Math.max(precision - Math.min(scale, 0), scale), Math.max(scale, 0));
            case FLOATING_DECIMAL -> Type.decimal(PORTABLE_PRECISION, 18);
            case TEXT, PRINTED, TIME_WITH_ZONE -> Type.string();
            case JSON -> Type.json();
            case BINARY -> Type.binary();
            case UUID -> Type.uuid();
            case DATE -> Type.date();
            case TIME -> Type.time(unit);
            case TIMESTAMP -> Type.localTimestamp(unit);
            case TIMESTAMP_WITH_ZONE -> Type.timestamp(unit);
            case INTERVAL -> SqlInterval.STRUCT;
            case ARRAY -> {
                Type elements = requireNonNull(element).parquetType();
                yield elements == null ? null : Type.list(elements);
            }
            case UNKNOWN -> null;
        };
    }

    /** What a user would not expect of {@link #parquetType}, as the rest of a sentence about the column; or null. */
    @Nullable
    String note() {
        if (element != null) {
            return element.note();
        } else if (family == Family.FLOATING_DECIMAL
                || (family == Family.DECIMAL && precision > MAX_DECLARED_PRECISION)) {
            return "holds " + parquetType() + ", because its " + name + " fixes no digits";
        } else if (family == Family.TIMESTAMP_WITH_ZONE && dialect != SqlDialect.POSTGRESQL) {
            return "holds instants, without the offsets that they were given in; as text it would keep those";
        } else if (family == Family.TIME_WITH_ZONE || (family == Family.PRINTED && code != Types.NULL)) {
            return "holds text, because Parquet has no type for " + name;
        }
        return null;
    }

    /** The name with its limits. */
    @Override
    public String toString() {
        if (name.contains("(")) {
            return name;
        }
        return switch (family) {
            case DECIMAL -> name + "(" + precision + "," + scale + ")";
            case TEXT -> precision > 0 && precision < 1_000_000_000 ? name + "(" + precision + ")" : name;
            case TIME, TIME_WITH_ZONE, TIMESTAMP, TIMESTAMP_WITH_ZONE -> name + "(" + scale + ")";
            default -> name;
        };
    }
}
