package dev.inlay.schema;

/** Which vector holds a type's values in a batch. The logical type decides, never the physical one. */
public enum Layout {
    BOOLEANS,
    /** Integers of up to 32 bits, dates, and times in milliseconds. */
    INTS,
    /** 64-bit integers, timestamps, finer times, and unscaled decimals of up to 18 digits. */
    LONGS,
    /** FLOAT and FLOAT16. */
    FLOATS,
    DOUBLES,
    /** Text, bytes, UUIDs, intervals, INT96, and wider decimals in big-endian two's complement. */
    BINARIES,
    LISTS,
    MAPS,
    STRUCTS
}
