package dev.inlay.format.thrift;

/** The four bits that say what kind of value a field or a list's elements hold. */
public final class WireType {
    /** A field that is true, or the elements of a list of booleans. */
    public static final int BOOLEAN = 1;

    static final int FALSE = 2;
    static final int I8 = 3;
    static final int I16 = 4;
    public static final int I32 = 5;
    public static final int I64 = 6;
    static final int DOUBLE = 7;
    public static final int BINARY = 8;
    static final int LIST = 9;
    static final int SET = 10;
    static final int MAP = 11;
    public static final int STRUCT = 12;
    static final int UUID = 13;

    private WireType() {}
}
