package dev.inlay.schema;

/** Which vector holds a type's values in a batch. The logical type decides, never the physical one. */
public enum Layout {
    BOOLEANS(1),
    /** Integers of up to 32 bits, dates, and times in milliseconds. */
    INTS(4),
    /** 64-bit integers, timestamps, finer times, and unscaled decimals of up to 18 digits. */
    LONGS(8),
    /** FLOAT and FLOAT16. */
    FLOATS(4),
    DOUBLES(8),
    /** Text, bytes, UUIDs, intervals, INT96, and wider decimals in big-endian two's complement. */
    BINARIES(8),
    LISTS(4),
    MAPS(4),
    STRUCTS(0);

    private final int slotBytes;

    Layout(int slotBytes) {
        this.slotBytes = slotBytes;
    }

    /** The bytes that every slot takes, apart from its validity, the contents of a binary, and children. */
    public int slotBytes() {
        return slotBytes;
    }
}
