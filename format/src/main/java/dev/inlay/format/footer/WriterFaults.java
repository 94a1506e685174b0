package dev.inlay.format.footer;

import dev.inlay.schema.Column;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.StructType;
import dev.inlay.vector.ValueOrder;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The known faults of the program that encoded a chunk, and the columns that each of them affects. */
record WriterFaults(Set<Fault> faults) {
    enum Fault {
        /** The bounds of byte arrays are those of a buffer that was reused since, or were ordered by length. */
        BINARY_BOUNDS,
        /** The bounds of decimals in byte arrays of either kind were found in the wrong order. */
        DECIMAL_BOUNDS,
        /** The bounds of decimals of variable length were found in the wrong order. */
        VARIABLE_DECIMAL_BOUNDS,
        /** The bounds of unsigned integers were found as if they had a sign. */
        UNSIGNED_BOUNDS,
        /** The bounds of text were found in the order of UTF-16. */
        UTF16_BOUNDS,
        /** The bounds of UUIDs are the first bytes of their text. */
        UUID_BOUNDS,
        /** Page bounds were merged into the chunk's as if a byte array were equal to its prefix. */
        MERGED_PREFIXES,
        /** Page bounds were merged into the chunk's in the order of the physical type, whatever the logical type. */
        MERGED_PHYSICALLY,
        /** The bounds of a dictionary of byte arrays cover only the first batch that was written. */
        FIRST_BATCH_BOUNDS,
        /** The bounds of a dictionary are its first and last categories, which need not be in order. */
        CATEGORY_BOUNDS,

        /** Any null count may be wrong. */
        NULL_COUNTS,
        /** A null count of 0 was written where there are nulls. */
        ZERO_NULL_COUNTS,
        /** The null count of a dictionary of byte arrays misses some or all of the nulls. */
        DICTIONARY_NULL_COUNTS,
        /** Null and empty lists may not have been counted as nulls. */
        LIST_NULL_COUNTS,
        /** Null and empty lists were not counted as nulls for the fields of a struct inside them. */
        STRUCT_LIST_NULL_COUNTS,
        /** The null count of any nested column may be wrong. */
        NESTED_NULL_COUNTS,

        /** DELTA_BYTE_ARRAY may carry a prefix from page to page, and a chunk's size may be too small. */
        LOOSE_CHUNKS,
        /** The offset index and V2 headers may be wrong about the rows of a page, which may even start inside one. */
        PAGE_ROWS
    }

    static final WriterFaults NONE = new WriterFaults(EnumSet.noneOf(Fault.class));

    private static final String VERSION = " version ";

    private static final String FIRST_RELEASE = "0.1.0 (build bcc0d3f)";

    static WriterFaults of(@Nullable String createdBy) {
        // Writers differ on these two points, so a writer has both faults unless it is known to be free of them.
        Set<Fault> faults = EnumSet.of(Fault.LIST_NULL_COUNTS, Fault.PAGE_ROWS);
        if (createdBy == null || createdBy.isBlank()) {
            // Some old builds of parquet-mr gave no name. They wrote no column orders, so their bounds go unused
            // anyway. Neither did parquet-go give one at first.
            faults.addAll(EnumSet.of(Fault.LOOSE_CHUNKS, Fault.NULL_COUNTS));
            return new WriterFaults(faults);
        }
        int space = createdBy.indexOf(' ');
        int start = createdBy.indexOf(VERSION);
        String version = start < 0 ? "" : createdBy.substring(start + VERSION.length());
        WriterFaults writer = new WriterFaults(faults);
        switch (space < 0 ? createdBy : createdBy.substring(0, space)) {
            case "inlay" -> {
                faults.clear();
                // Its copies of the chunks of Arrow C++ and arrow-rs cannot always be told from its own chunks.
                writer.set(version.equals(FIRST_RELEASE), Fault.STRUCT_LIST_NULL_COUNTS, Fault.VARIABLE_DECIMAL_BOUNDS);
            }
            case "parquet-mr-trino", "impala" -> faults.remove(Fault.PAGE_ROWS);
            case "parquet-mr" -> {
                faults.clear();
                writer.set(isBefore(version, 1, 8), Fault.BINARY_BOUNDS, Fault.LOOSE_CHUNKS);
            }
            case "parquet-cpp" -> writer.setArrowCpp("1.5");
            case "parquet-cpp-arrow" -> writer.setArrowCpp(version);
            // DataFusion puts its own name on the files of arrow-rs, whose version has always been the higher one.
            case "parquet-rs", "datafusion" -> writer.setArrowRs(version);
            case "Polars", "Arrow2" -> {
                faults.addAll(EnumSet.of(Fault.MERGED_PHYSICALLY, Fault.NESTED_NULL_COUNTS));
                // Polars began to state its version after it had mended this.
                writer.set(version.isEmpty(), Fault.MERGED_PREFIXES);
                writer.set(createdBy.startsWith("Arrow2"), Fault.DICTIONARY_NULL_COUNTS, Fault.PAGE_ROWS);
            }
            // Two programs use this name: xitongsys/parquet-go with the version "latest", and arrow-go.
            case "parquet-go" -> {
                writer.set(version.startsWith("latest"), Fault.NULL_COUNTS);
                writer.set(isBefore(version, 18, 1), Fault.UNSIGNED_BOUNDS);
            }
            case "fastparquet-python" -> faults.add(Fault.CATEGORY_BOUNDS);
            case "hyparquet" -> faults.addAll(EnumSet.of(Fault.UTF16_BOUNDS, Fault.UUID_BOUNDS));
            default -> {}
        }
        return writer;
    }

    /** The faults that a chunk may have if an early build of Inlay copied it, and did not say from which writer. */
    static WriterFaults ofUnnamedSource() {
        return new WriterFaults(EnumSet.of(
                Fault.VARIABLE_DECIMAL_BOUNDS,
                Fault.UNSIGNED_BOUNDS,
                Fault.UTF16_BOUNDS,
                Fault.UUID_BOUNDS,
                Fault.MERGED_PREFIXES,
                Fault.MERGED_PHYSICALLY,
                Fault.NULL_COUNTS,
                Fault.PAGE_ROWS));
    }

    private void setArrowCpp(String version) {
        faults.add(Fault.STRUCT_LIST_NULL_COUNTS);
        set(isBefore(version, 4, 0), Fault.DECIMAL_BOUNDS);
        set(isBefore(version, 6, 0), Fault.ZERO_NULL_COUNTS, Fault.LIST_NULL_COUNTS);
        // Up to version 5 the bounds were those of the whole dictionary, which are loose but true.
        boolean wholeDictionary = isBefore(version, 5, 1) && !isBefore(version, 1, 0);
        set(isBefore(version, 11, 0) && !wholeDictionary, Fault.FIRST_BATCH_BOUNDS);
        set(isBefore(version, 11, 0), Fault.DICTIONARY_NULL_COUNTS);
        set(isBefore(version, 12, 0), Fault.PAGE_ROWS);
    }

    private void setArrowRs(String version) {
        faults.add(Fault.VARIABLE_DECIMAL_BOUNDS);
        set(isBefore(version, 5, 0), Fault.ZERO_NULL_COUNTS, Fault.LIST_NULL_COUNTS);
        set(isBefore(version, 5, 2), Fault.BINARY_BOUNDS);
        set(isBefore(version, 41, 0), Fault.PAGE_ROWS);
    }

    private void set(boolean present, Fault... some) {
        for (Fault fault : some) {
            if (present) {
                faults.add(fault);
            } else {
                faults.remove(fault);
            }
        }
    }

    boolean has(Fault fault) {
        return faults.contains(fault);
    }

    /** Whether the bounds of a chunk and of its pages may be wrong. */
    boolean spoilsBounds(PrimitiveType type, ValueOrder order, boolean dictionary) {
        boolean variable = type.physical() == PhysicalType.BYTE_ARRAY;
        boolean decimal = order == ValueOrder.SIGNED_BYTES;
        return (has(Fault.BINARY_BOUNDS) && (variable || type.length() > 0))
                || (has(Fault.DECIMAL_BOUNDS) && decimal)
                || (has(Fault.VARIABLE_DECIMAL_BOUNDS) && decimal && variable)
                || (has(Fault.UUID_BOUNDS) && type.kind() == Kind.UUID)
                || (has(Fault.UNSIGNED_BOUNDS) && isUnsigned(order))
                || (has(Fault.FIRST_BATCH_BOUNDS) && dictionary && variable)
                || (has(Fault.CATEGORY_BOUNDS) && dictionary);
    }

    /** Whether the bounds of a chunk may be wrong though those of its pages are right. */
    boolean spoilsMergedBounds(PrimitiveType type, ValueOrder order) {
        return (has(Fault.MERGED_PREFIXES) && type.physical() == PhysicalType.BYTE_ARRAY)
                || (has(Fault.MERGED_PHYSICALLY)
                        && (isUnsigned(order) || order == ValueOrder.SIGNED_BYTES || order == ValueOrder.FLOAT16));
    }

    /** Whether the null counts of a chunk and of its pages may be wrong, whatever they are. */
    boolean spoilsNullCounts(Column column, boolean dictionary) {
        List<Field> path = column.fields();
        if (has(Fault.NULL_COUNTS)
                || (has(Fault.DICTIONARY_NULL_COUNTS)
                        && dictionary
                        && column.type().physical() == PhysicalType.BYTE_ARRAY)) {
            return true;
        } else if (path.size() == 1) {
            return false;
        }
        boolean inStruct = path.get(path.size() - 2).type() instanceof StructType;
        return has(Fault.NESTED_NULL_COUNTS)
                || (column.maxRepetitionLevel() > 0
                        && (has(Fault.LIST_NULL_COUNTS) || (has(Fault.STRUCT_LIST_NULL_COUNTS) && inStruct)));
    }

    private static boolean isUnsigned(ValueOrder order) {
        return order == ValueOrder.UNSIGNED_32 || order == ValueOrder.UNSIGNED_64;
    }

    /** Whether a version precedes the release major.minor.0. One that cannot be read does, and so do its snapshots. */
    private static boolean isBefore(String version, int major, int minor) {
        int[] parts = new int[3];
        int at = 0;
        for (int part = 0; at < version.length(); at++) {
            char c = version.charAt(at);
            if (c >= '0' && c <= '9') {
                parts[part] = Math.min(parts[part] * 10 + (c - '0'), 1_000_000);
            } else if (c != '.' || ++part == parts.length) {
                break;
            }
        }
        if (parts[0] != major) {
            return parts[0] < major;
        } else if (parts[1] != minor) {
            return parts[1] < minor;
        }
        return parts[2] == 0 && at < version.length() && version.charAt(at) != ' ';
    }
}
