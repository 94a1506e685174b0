package dev.inlay.writer.column;

/**
 * The bytes that some values take in each form that their chunk may get. No form counts as larger than {@code raw}.
 *
 * @param raw uncompressed
 * @param quick with the column's {@linkplain ColumnSettings#quickCompression quick codec}; {@code raw} if it has none
 * @param small with the column's {@linkplain ColumnSettings#compression main codec}
 * @param compatible what {@code small} would be in the smaller of dictionary and PLAIN encoding
 */
record StoredSizes(double raw, double quick, double small, double compatible) {
    static final StoredSizes ZERO = uncompressed(0);

    static StoredSizes of(double raw, double quick, double small) {
        return new StoredSizes(raw, Math.min(raw, quick), Math.min(raw, small), Math.min(raw, small));
    }

    static StoredSizes uncompressed(double bytes) {
        return of(bytes, bytes, bytes);
    }

    StoredSizes plus(StoredSizes other) {
        return new StoredSizes(
                raw + other.raw, quick + other.quick, small + other.small, compatible + other.compatible);
    }

    StoredSizes times(double factor) {
        return new StoredSizes(raw * factor, quick * factor, small * factor, compatible * factor);
    }

    /** Notes that the encoding saves this much over a compatible one. A loss is a negative saving. */
    StoredSizes saving(double bytes) {
        return new StoredSizes(raw, quick, small, Math.max(0, compatible + bytes));
    }
}
