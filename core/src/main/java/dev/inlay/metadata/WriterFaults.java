package dev.inlay.metadata;

import org.jspecify.annotations.Nullable;

/**
 * The known faults of the program that wrote a file.
 *
 * @param binaryBounds the bounds of byte arrays may be those of a buffer that was reused since
 * @param decimalBounds the bounds of byte-array decimals were found in the wrong order
 * @param zeroNullCounts a null count of 0 was written where there are nulls
 * @param looseChunks DELTA_BYTE_ARRAY may carry a prefix from page to page, and a chunk's size may be too small
 */
record WriterFaults(boolean binaryBounds, boolean decimalBounds, boolean zeroNullCounts, boolean looseChunks) {
    private static final String VERSION = " version ";

    static WriterFaults of(@Nullable String createdBy) {
        if (createdBy == null || createdBy.isBlank()) {
            // Some old builds of parquet-mr gave no name. They wrote no column orders, so their bounds go unused
            // anyway.
            return new WriterFaults(false, false, false, true);
        }
        int space = createdBy.indexOf(' ');
        String program = space < 0 ? createdBy : createdBy.substring(0, space);
        int start = createdBy.indexOf(VERSION);
        String version = start < 0 ? "" : createdBy.substring(start + VERSION.length());
        boolean oldJava = program.equals("parquet-mr") && isBefore(version, 1, 8);
        boolean oldCpp = program.equals("parquet-cpp");
        boolean arrow = program.equals("parquet-cpp-arrow");
        return new WriterFaults(
                oldJava,
                oldCpp || (arrow && isBefore(version, 4, 0)),
                oldCpp || (arrow && isBefore(version, 6, 0)),
                oldJava);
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
